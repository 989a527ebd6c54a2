"""Trains normalizers: from corpora a background, then from pairs the evidence and rankers."""
