"""Trains the sentence model."""
