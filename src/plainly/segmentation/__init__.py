"""Cuts text that has no spaces into words, and any text into characters."""
