"""Reads texts from files, and writes each row out again with its answers beside it."""
