"""Trains word segmenters for scripts that are written without spaces."""
