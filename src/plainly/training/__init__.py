"""Trainers, and the recipes of the shipped models. Nothing that runs a model imports them."""
