"""Cuts texts into tokens, in one pass, and gives each word its id."""
