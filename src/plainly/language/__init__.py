"""The language of a text.

The shipped identifier is naive Bayes over words. A word's probability in a language comes from a
unigram model, or else from a character n-gram model, and its vote is bounded. A user's classifier
is any linear model over the same features.
"""
