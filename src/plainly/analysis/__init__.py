"""Runs the stages over a batch, and gives the answers in the shape that was asked for."""
