"""Builds the transliteration models."""
