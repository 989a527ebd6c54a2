"""A normalizer's model, and its file."""

import zlib
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import U8
from plainly.engine.model_file import ModelFile, open_model, save_model
from plainly.engine.word_table import is_sound
from plainly.normalization import rewriting
from plainly.normalization.alphabet import LETTERS, LONGEST, Alphabet
from plainly.normalization.channel import COSTS_SIZE
from plainly.normalization.contexts import Contexts
from plainly.normalization.features import FEATURES
from plainly.normalization.forest import LEAVES, RUN, Forest
from plainly.normalization.lexicon import EVIDENCE, FIRST_WORD, ID_BITS, TRAITS, Lexicon
from plainly.normalization.rewriting import Rewriter

KIND, VERSION = "normalizer", 1


class Knowledge(NamedTuple):
    """What finds a word's candidates and describes them."""

    alphabet: Alphabet
    lexicon: Lexicon
    costs: U8
    rewriter: Rewriter
    contexts: Contexts
    screen: Forest  # judges a candidate without its context, once for each distinct word


class Model(NamedTuple):
    knowledge: Knowledge
    normalizing: Forest
    correcting: Forest
    suggesting: Forest


def save(path: Path, model: Model, language: str) -> None:
    # Most cells of the edit costs repeat their neighbours, and inflating them takes milliseconds.
    packed = _with_costs(model, zlib.compress(model.knowledge.costs.tobytes()))
    save_model(path, KIND, VERSION, packed, {"language": language})


def _with_costs(model: Model, costs: bytes) -> Model:
    return model._replace(knowledge=model.knowledge._replace(costs=np.frombuffer(costs, np.uint8)))


def load(path: Path) -> tuple[Model, str]:
    file = open_model(path, KIND, VERSION)
    model = file.tables(Model)
    with suppress(zlib.error):  # the check of the costs' size then names the fault
        packed = model.knowledge.costs.tobytes()
        model = _with_costs(model, zlib.decompressobj().decompress(packed, COSTS_SIZE + 1))
    alphabet, lexicon, costs, rewriter, contexts, screen = model.knowledge
    file.require(isinstance(file.facts.get("language"), str), "it names no language")
    file.require(_alphabet_is_sound(alphabet), "its alphabet is wrong")
    file.require(_lexicon_is_sound(lexicon), "its lexicon is wrong")
    file.require(len(costs) == COSTS_SIZE, "its edit costs are wrong")
    file.require(_rules_are_sound(rewriter), "its rewrite rules are wrong")
    for table in (contexts.counts, contexts.shapes, rewriter.letter_costs, rewriter.edit_chances):
        file.require(len(table) > 1 and table[-1] == 0, "a table of counts has no end")
    file.require(len(contexts.usage).bit_count() == 1, "its weights of usage are wrong")
    for forest in (screen, *model[1:]):
        _check_forest(file, forest)
    return model, file.facts["language"]


def _ascends(firsts: np.typing.NDArray[np.int32], size: int, last: int) -> bool:
    return len(firsts) == size + 1 and bool((np.diff(firsts, prepend=0, append=last) >= 0).all())


def _alphabet_is_sound(alphabet: Alphabet) -> bool:
    points = np.concatenate((alphabet.points, alphabet.capitals, [alphabet.small_of_capital_i]))
    return bool(
        len(alphabet.points) == len(alphabet.capitals) == 128
        and 0 <= points.min() <= points.max() < 0xD800
        and len(alphabet.numbers) == len(alphabet.bases) == 256
        and alphabet.numbers.max() < LETTERS
        and alphabet.sounds.shape == (LETTERS, LETTERS)
        and alphabet.syllables.shape == (10, 8)
        and not alphabet.syllables[:, -1].any()
    )


def _lexicon_is_sound(lexicon: Lexicon) -> bool:
    size, listed = len(lexicon.words.offsets) - 1, len(lexicon.replacements)
    return bool(
        is_sound(lexicon.words)
        and FIRST_WORD <= lexicon.targets <= size < 1 << ID_BITS
        and np.diff(lexicon.words.offsets).max() <= LONGEST
        and lexicon.traits.shape == (size, TRAITS)
        and len(lexicon.rare_forms) > 0
        and _ascends(lexicon.firsts, size, listed)
        and ((lexicon.replacements >= 0) & (lexicon.replacements < size)).all()
        and lexicon.evidence.shape == (listed, EVIDENCE)
    )


def _rules_are_sound(rewriter: Rewriter) -> bool:
    rules = rewriter.rules
    return bool(
        rules.shape[1] == rewriting.RULE_SIZE
        and _ascends(rewriter.firsts, 256, len(rules))
        and rules[:, rewriting.WRITTEN_SIDE].all()
        and (rules[:, [rewriting.WRITTEN_SIDE, rewriting.STANDARD_SIDE]] <= 4).all()
    )


def _check_forest(file: ModelFile, forest: Forest) -> None:
    size = len(forest.floors) * RUN * LEAVES
    sizes_agree = len(forest.features) == len(forest.thresholds) == len(forest.leaves) == size
    file.require(sizes_agree and (forest.features < FEATURES).all(), "a ranker is wrong")
