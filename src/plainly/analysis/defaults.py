"""The library's functions: the methods of a `Pipeline` with the shipped models."""

from plainly.analysis.pipeline import Pipeline

_SHIPPED = Pipeline()

detect = _SHIPPED.detect
rank_languages = _SHIPPED.rank_languages
tokenize = _SHIPPED.tokenize
split_sentences = _SHIPPED.split_sentences
normalize = _SHIPPED.normalize
correct = _SHIPPED.correct
suggest = _SHIPPED.suggest
expand = _SHIPPED.expand
tag = _SHIPPED.tag
transliterate = _SHIPPED.transliterate
analyze = _SHIPPED.analyze
analyze_table = _SHIPPED.analyze_table
analyze_tokens = _SHIPPED.analyze_tokens
