"""Writes romanized words in their own script."""
