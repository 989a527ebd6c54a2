"""Finds the standard form of each word."""
