"""Labels each token with its language, or as a name, with a conditional random field."""
