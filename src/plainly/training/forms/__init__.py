"""Trains the models of word forms."""
