"""The models: each tiles words with pieces."""
