"""Trains word taggers: the shipped one, and those of users."""
