"""Trains language models: the shipped one, and classifiers on users' own labels."""
