"""The learners. Nothing that encodes or decodes imports them."""
