"""The models: each tiles the words of a draft with pieces."""
