"""The stages that find the standard forms of words, or only their right spellings."""

from plainly.engine.masks import all_of
from plainly.normalization.cores import with_punctuation
from plainly.normalization.norms import Norms, with_replacements
from plainly.stages.chunk import Chunk
from plainly.stages.glossary import own_replacements
from plainly.stages.normalizing import Normalizing


def normalize(chunk: Chunk) -> None:
    chunk.norms = _norms(chunk, chunk.config.normalizing)


def correct(chunk: Chunk) -> None:
    config = chunk.config
    if config.named and not any(map(config.correcting.repairs_spelling, config.named)):
        config.correcting.require_spelling(config.named[0], "corrections")
    chunk.corrections = _norms(chunk, config.correcting)


def _norms(chunk: Chunk, normalizing: Normalizing) -> Norms:
    config, workspace, (buffer, tokens) = chunk.config, chunk.workspace, chunk.layout
    names, labels = config.identifier.labels, chunk.labels
    division = None
    if normalizing.follows_words(None if config.label is None else names[config.label]):
        tags = chunk.tags if "tags" in chunk and not chunk.is_edited else None
        division = config.words.divide(workspace, buffer, tokens, labels, tags)
    editable = all_of(tokens.firsts.item(chunk.count))
    own = own_replacements(chunk, config.own_words, editable) if config.own_words else None
    norms = normalizing.run(
        workspace, buffer, tokens, names, labels, chunk.confidences, editable, division
    )
    if own:
        norms = with_replacements(norms, own)
    if chunk.given and not chunk.is_edited:
        return with_punctuation(buffer, chunk.tokens, tokens, norms)
    return norms
