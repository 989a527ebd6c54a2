"""The recipe for the shipped language model.

A draft is built without some of the training text. That text fits the free weights, and the
draft weeds foreign lines out of the noisy sources. The final model then learns from everything.
"""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from plainly.engine.model_file import save_model
from plainly.language.identifier import Identifier
from plainly.language.model import KIND, VERSION
from plainly.language.spelling import FoldingTable
from plainly.language.standalone import predict
from plainly.training.language.assembly import assemble
from plainly.training.language.dev_sets import UNSEEN_GENRES, HeldOut, make_dev_sets
from plainly.training.language.lexicon import Counted, UnigramModel, count_source, lexicon_of
from plainly.training.language.likeness import mislabelled
from plainly.training.language.ready_words import with_ready_words
from plainly.training.language.scripts import shipped_alphabet
from plainly.training.language.sources import (
    TextSource,
    is_held_out,
    labels_in,
    running_text,
    word_lists,
)
from plainly.training.language.tuning import fit_hyperparameters, tuned

_LEAST_GAIN = 4.0
_ROOM = 6_900_000  # entries
_ENOUGH_WORDS = 3000
_SURELY_FOREIGN = 0.9

SourceCounts = dict[str, dict[str, Counted]]


def count_all(data: Path, alphabet: FoldingTable) -> SourceCounts:
    """Every label's sources without their held-out lines, and without mislabelled sources."""
    counts: SourceCounts = {}
    social = set()
    for label in labels_in(data):
        sources = [_lines(source, held_out=False) for source in running_text(data, label)]
        social |= {source.name for source in sources if source.social}
        sources += word_lists(data, label)
        counts[label] = {source.name: count_source(alphabet, source) for source in sources}
    for (label, name), other in mislabelled(counts).items():
        if name not in social:  # chat is more like a relative's chat than like formal text
            print(f"dropped {name} from {label}: it is more like {other}")
            del counts[label][name]
    return counts


def draft_lexicons(
    data: Path, counts: SourceCounts, alphabet: FoldingTable
) -> tuple[dict[str, UnigramModel], dict[str, HeldOut]]:
    """Lexicons for the draft, and the text that they have not seen."""
    lexicons, held_out = {}, {}
    for label, parts in counts.items():
        kept = parts
        for genre in UNSEEN_GENRES:
            others = {name: part for name, part in kept.items() if name != genre}
            if sum(len(part.lexicon.probabilities) for part in others.values()) >= _ENOUGH_WORDS:
                kept = others
        lexicons[label] = lexicon_of(list(kept.values()), alphabet)
        sources = [source for source in running_text(data, label) if source.name in parts]
        held_out[label] = HeldOut(
            [_lines(source, held_out=True) for source in sources if source.name in kept],
            [source for source in sources if source.name not in kept],
        )
    return lexicons, held_out


def final_lexicons(data: Path, counts: SourceCounts, draft: Identifier) -> dict[str, UnigramModel]:
    alphabet, lexicons = draft.model.alphabet, {}
    for label, parts in counts.items():
        parts = dict(parts)
        for source in running_text(data, label):
            if source.name in parts:
                parts[source.name] = count_source(alphabet, _weeded(source, label, draft))
        lexicons[label] = lexicon_of(list(parts.values()), alphabet)
    return lexicons


def _lines(source: TextSource, *, held_out: bool) -> TextSource:
    return source._replace(texts=[text for text in source.texts if is_held_out(text) == held_out])


def _weeded(source: TextSource, label: str, draft: Identifier) -> TextSource:
    """A noisy source without the lines that are plainly in another language."""
    if not source.social and source.name != "wikimedia-ui":
        return source
    found, confidences, _ = predict(draft, source.texts, draft.log_prior())
    foreign = (found != draft.labels.index(label)) & (confidences > _SURELY_FOREIGN)
    return source._replace(texts=[source.texts[row] for row in np.flatnonzero(~foreign)])


def made_quick(identifier: Identifier, lexicons: Mapping[str, UnigramModel]) -> Identifier:
    model = with_ready_words(identifier, lexicons).model
    # On the held-out informal texts, these cost about one answer in a thousand.
    settings = model.settings._replace(
        unlisted=-17.5, quick_words=3, listed_doubt=0.07, unlisted_doubt=0.17, lender_doubt=3.0
    )
    return identifier.with_model(model._replace(settings=settings))


def _names(labels: Mapping[str, str]) -> dict[str, str]:
    import langcodes

    return {
        label: langcodes.Language.get(label, normalize=False).display_name() for label in labels
    }


def save(identifier: Identifier, path: Path) -> None:
    scripts = identifier.scripts
    facts = {"labels": identifier.labels, "scripts": scripts, "names": _names(scripts)}
    save_model(path, KIND, VERSION, identifier.model, facts)


def build(data: Path, models: Path) -> None:
    alphabet = shipped_alphabet()
    counts = count_all(data, alphabet)
    lexicons, held_out = draft_lexicons(data, counts, alphabet)
    draft = assemble(lexicons, alphabet, _LEAST_GAIN, _ROOM)
    hyper = fit_hyperparameters(draft, make_dev_sets(draft, held_out))
    print(hyper)
    lexicons = final_lexicons(data, counts, tuned(draft, hyper))
    final = assemble(lexicons, alphabet, _LEAST_GAIN, _ROOM)
    save(made_quick(tuned(final, hyper), lexicons), models / "language.plainly")
