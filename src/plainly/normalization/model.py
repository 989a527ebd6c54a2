"""A normalizer's file, the ranker's file, and the tables that are built when they are loaded."""

from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import I32, U8, U8Matrix
from plainly.engine.model_file import ModelFile, open_model, save_model
from plainly.normalization import alphabet, context_network, forest
from plainly.normalization import features as f
from plainly.normalization import lexicon as lex
from plainly.normalization.adaptation import NO_ADAPTATION, Adaptation
from plainly.normalization.alphabet import Alphabet
from plainly.normalization.candidates import LONGEST_PATTERN, SearchTables
from plainly.normalization.character_model import count_characters
from plainly.normalization.context_network import ContextNetwork, StoredNetwork
from plainly.normalization.edit_costs import COSTS_SHAPE, EditCosts
from plainly.normalization.forest import Forest
from plainly.normalization.lexicon import Replacements, RewriteRules, WordLexicon
from plainly.normalization.neighbours import ID_BITS, build_index
from plainly.normalization.packed_words import PackedWords, unpacked
from plainly.normalization.replacement_table import StoredReplacements, StoredRules
from plainly.normalization.shipped import FOLDER, RANKER_FILE
from plainly.normalization.word_pairs import pair_set
from plainly.normalization.word_parts import word_parts

KIND, VERSION = "normalizer", 2
RANKER_KIND, RANKER_VERSION = "normalization ranker", 1
#: The character model is counted from this many of the commonest words.
_MODELLED_WORDS = 130_000


class NormalizerModel(NamedTuple):
    alphabet: Alphabet
    words: PackedWords
    traits: U8Matrix  # [trait, word]
    replacements: StoredReplacements
    rules: StoredRules
    affixes: StoredRules
    costs: EditCosts
    network: StoredNetwork
    priors: U8
    kinds: int  # of repair, that it makes
    trees: Forest  # added to the shared ranker's
    adaptation: Adaptation = NO_ADAPTATION  # to a user's marks; a file may lack it


class Ranker(NamedTuple):
    """The trees that all languages share."""

    screen: Forest
    in_context: Forest
    suggesting: Forest


def save(path: Path, model: NormalizerModel, language: str) -> None:
    save_model(path, KIND, VERSION, model, {"language": language}, compressed=True)


def read(file: ModelFile) -> NormalizerModel:
    """The model in a file of today's version, checked for all that kernels rely on."""
    unadapted = {f"adaptation.{name}": it for name, it in NO_ADAPTATION._asdict().items()}
    model = replace(file, arrays=unadapted | file.arrays).tables(NormalizerModel)
    keys, weights = model.adaptation
    file.require(len(keys) == len(weights) and np.isfinite(weights).all(), "its weights are wrong")
    file.require(alphabet.is_sound(model.alphabet), "its alphabet is wrong")
    is_whole = (
        model.traits.shape == (lex.TRAITS, model.words.size) and len(model.priors) == f.PRIORS
    )
    file.require(is_whole and model.words.size + 1 < 1 << ID_BITS, "its lexicon is wrong")
    forms, seen, counts, targets, evidence = model.replacements
    is_whole = seen.shape == (lex.FORM_COLUMNS, forms.size)
    is_whole &= evidence.shape == (lex.EVIDENCE_COLUMNS, len(targets))
    file.require(is_whole and _are_links(counts, targets, forms.size), "its replacements are wrong")
    for patterns, counts, results, chances in (model.rules, model.affixes):
        is_whole = len(chances) == len(results) and _are_links(counts, results, patterns.size)
        file.require(is_whole, "its rewrite rules are wrong")
    file.require(model.costs.shape == COSTS_SHAPE, "its edit costs are wrong")
    file.require(context_network.is_sound(model.network), "its context network is wrong")
    file.require(forest.is_sound(model.trees, f.FEATURES), "its trees are wrong")
    return model


def _are_links(counts: U8, targets: I32, size: int) -> bool:
    in_range = ((targets >= 0) & (targets < size)).all()
    return bool(len(counts) == size and counts.sum() == len(targets) and in_range)


def _firsts(counts: U8) -> I32:
    return np.concatenate(([0], np.cumsum(counts))).astype(np.int32)


def load_lexicon(model: NormalizerModel) -> WordLexicon:
    traits = np.zeros((model.words.size + 1, lex.TRAITS), np.uint8)
    traits[1:] = model.traits.T
    return WordLexicon(unpacked(model.words), traits)


def load_replacements(stored: StoredReplacements) -> Replacements:
    forms, firsts = unpacked(stored.forms), _firsts(stored.counts)
    seen, evidence = (np.ascontiguousarray(x.T) for x in (stored.forms_seen, stored.evidence))
    return Replacements(
        forms, seen, firsts, stored.targets, evidence, pair_set(forms, stored.counts)
    )


def load_rules(stored: StoredRules) -> RewriteRules:
    patterns = unpacked(stored.patterns, 2 * LONGEST_PATTERN)
    return RewriteRules(
        patterns, _firsts(stored.counts), stored.results, stored.chances.astype(np.int32)
    )


def search_tables(model: NormalizerModel) -> SearchTables:
    lexicon = load_lexicon(model)
    targets = np.flatnonzero(model.traits[lex.FLAGS] & lex.NO_TARGET == 0).astype(np.int32)
    targets = targets[np.argsort(~model.traits[lex.FREQUENCY, targets], kind="stable")]
    return SearchTables(
        model.alphabet,
        lexicon,
        build_index(model.alphabet, lexicon.words, targets),
        word_parts(lexicon.words, np.sort(targets)),
        count_characters(lexicon.words, np.sort(targets[:_MODELLED_WORDS]), model.alphabet.bases),
        model.costs,
        load_replacements(model.replacements),
        load_rules(model.rules),
        load_rules(model.affixes),
    )


def load_network(stored: StoredNetwork) -> ContextNetwork:
    cues = pair_set(unpacked(stored.cues), np.ones(stored.cues.size, np.uint8))
    words = unpacked(stored.input_words), unpacked(stored.output_words)
    return context_network.expanded(stored, *words, cues)


def save_ranker(path: Path, ranker: Ranker) -> None:
    save_model(path, RANKER_KIND, RANKER_VERSION, ranker)


def load_ranker(path: Path) -> Ranker:
    file = open_model(path, RANKER_KIND, RANKER_VERSION)
    ranker = file.tables(Ranker)
    sizes = f.SCREEN_FEATURES, f.FEATURES, f.SCREEN_FEATURES
    file.require(all(map(forest.is_sound, ranker, sizes)), "its trees are wrong")
    return ranker


@cache
def shipped_ranker() -> Ranker:
    return load_ranker(FOLDER / RANKER_FILE)
