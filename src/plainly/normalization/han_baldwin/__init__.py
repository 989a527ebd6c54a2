"""The token-based method of Han and Baldwin (2011), for English. It needs no labelled pairs."""
