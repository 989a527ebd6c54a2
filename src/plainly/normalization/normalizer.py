"""A learned normalizer for one language or mix."""

from collections.abc import Iterator
from functools import cache, cached_property, partial
from pathlib import Path
from typing import NamedTuple, Protocol

import numpy as np

from plainly.engine.arrays import F32, I32, U8
from plainly.engine.kernel import kernel
from plainly.engine.lexemes import Attribute, NewWords
from plainly.engine.model_file import open_model
from plainly.engine.text_buffer import TextBuffer
from plainly.engine.texts import from_strings
from plainly.engine.word_table import words_of
from plainly.engine.workspace import Workspace
from plainly.normalization import lexicon as lex
from plainly.normalization import model as model_file
from plainly.normalization.adaptation import feature_keys, offsets
from plainly.normalization.alphabet import decode_all, has_case
from plainly.normalization.candidates import SearchTables
from plainly.normalization.choosing import (
    LONGEST_REPLACEMENT,
    Written,
    letter_scratch,
    rank,
    write_best,
)
from plainly.normalization.comparison import is_texting_form
from plainly.normalization.context_network import ContextNetwork
from plainly.normalization.contexts import (
    Options,
    Proposals,
    describe_options,
    find_merges,
    weighing_scratch,
)
from plainly.normalization.model import NormalizerModel, Ranker, shipped_ranker
from plainly.normalization.norms import Norms, with_room
from plainly.normalization.places import ScreenedTokens
from plainly.normalization.repair_kinds import ACCIDENTS, ALL_KINDS, SLIP, SPACING
from plainly.normalization.screening import Screen, ScreenedWords, screen_words
from plainly.normalization.shipped import FOLDER, name_for, shipped_languages
from plainly.tokens.kinds import KIND_TRAITS, LEXICAL
from plainly.tokens.scanner import Tokens


class RepairSettings(NamedTuple):
    threshold: float = 0.5
    strict: bool = False
    kinds: int = ALL_KINDS  # of repair, that are allowed
    slip_margin: float = 1.6  # in log odds: in good text, a seeming slip is often a rare word

    def for_spelling(self) -> "RepairSettings":
        """Who asks for spelling alone expects slips in text that is otherwise good."""
        return self._replace(kinds=self.kinds & ACCIDENTS, slip_margin=0.5)


class Passage(NamedTuple):
    """What a normalizer is given: the tokens of a chunk, and which of them are its own."""

    workspace: Workspace
    buffer: TextBuffer
    tokens: Tokens  # with the lexemes of their words
    texts: I32  # the texts to normalize
    doubts: F32  # by text: the log odds to take off each edit, for a language that is not sure
    editable: U8  # by token; cleared where a repair is made


class Repairer(Protocol):
    language: str

    @property
    def kinds(self) -> int:
        """The kinds of repair that it makes."""

    def normalize(self, passage: Passage, settings: RepairSettings, norms: Norms) -> Norms:
        """Add its changes to `norms`."""


def _screened(tables: SearchTables, screen: Screen, words: NewWords) -> ScreenedWords:
    return screen_words(tables, screen, words.spellings)


class LearnedNormalizer:
    """Builds its tables when it is first used."""

    def __init__(self, model: NormalizerModel, language: str, ranker: Ranker | None = None) -> None:
        self.model, self.language = model, language
        self.ranker = ranker or shipped_ranker()

    @property
    def kinds(self) -> int:
        return self.model.kinds

    @cached_property
    def tables(self) -> SearchTables:
        return model_file.search_tables(self.model)

    @cached_property
    def network(self) -> ContextNetwork:
        return model_file.load_network(self.model.network)

    @cached_property
    def screen(self) -> Screen:
        words = self.network.input_words, self.network.output_words
        return Screen(self.ranker.screen, self.model.priors, *words, self.model.kinds, False)

    @cached_property
    def wide_screen(self) -> Screen:
        return self.screen._replace(trees=self.ranker.suggesting, wide=True)

    @cached_property
    def _has_case(self) -> bool:
        return has_case(self.model.alphabet)

    @cached_property
    def _words(self) -> Attribute[ScreenedWords]:
        return Attribute(partial(_screened, self.tables, self.screen))

    def standard_words(self, least_standing: int = lex.NAME) -> set[str]:
        words = words_of(self.tables.lexicon.words)
        ids = np.flatnonzero(self.model.traits[lex.STANDING] >= least_standing).tolist()
        return set(
            decode_all(self.model.alphabet, [words[at] for at in ids if " " not in words[at]])
        )

    def lacks(self, word: str) -> bool:
        """Whether it knows the standard words of its language, and this is none of them."""
        found = screen_words(self.tables, self.screen, from_strings([word]))
        standing, flags = found.features[0, [lex.STANDING, lex.FLAGS]].tolist()
        is_noise = standing < lex.STANDARD and flags & lex.NO_TARGET
        is_noise = is_noise or is_texting_form(found.features[0])
        return bool(self.kinds & SLIP and (standing == lex.UNLISTED or is_noise))

    def options(
        self, passage: Passage, settings: RepairSettings
    ) -> Iterator[tuple[Options, Proposals]]:
        """The candidates for pairs of words, and then for single ones, in their places."""
        workspace, buffer, tokens, texts, _, editable = passage
        lexemes, scratch = workspace.lexemes, workspace.buffers(weighing_scratch)
        # A chunk has many languages, so no work here may grow with the other texts' tokens.
        ids, places = np.empty(len(editable), np.int32), np.empty(len(editable), np.int32)
        rows, found = lexemes.look_up(self._words, ids[: _list_words(tokens, texts, ids)])
        _spread(rows, tokens.firsts, texts, places)
        words = ScreenedTokens(buffer, tokens, places, found.features, found.rows)
        rounds, kinds, strict = [(1, places, found)], settings.kinds, settings.strict
        merges = self.tables.replacements.merges
        if (
            kinds & SPACING
            and not strict
            and (count := find_merges(merges, words, texts, editable, ids))
        ):
            firsts, pair_places = ids[:count], np.zeros_like(places)
            pairs = lexemes.add_spans(buffer.data, tokens.starts[firsts], tokens.ends[firsts + 1])
            pair_places[firsts], pairs_found = lexemes.look_up(self._words, pairs)
            rounds.insert(0, (2, pair_places, pairs_found))
        for span, own_places, (features, rows, (candidates, starts)) in rounds:
            proposals = Proposals(
                own_places, features, rows, starts, candidates, span, kinds, strict
            )
            if options := describe_options(
                self.network, words, proposals, texts, editable, scratch
            ):
                yield options, proposals

    def rank(self, options: Options, settings: RepairSettings) -> None:
        rank(
            self.ranker.in_context, self.model.trees, settings.slip_margin, self._has_case, options
        )

    def normalize(self, passage: Passage, settings: RepairSettings, norms: Norms) -> Norms:
        workspace, buffer, tokens, _, doubts, editable = passage
        for options, proposals in self.options(passage, settings):
            self.rank(options, settings)
            if len(self.model.adaptation.keys):
                keys = feature_keys(buffer.data, tokens, options, proposals)
                options.log_odds[:] += offsets(self.model.adaptation, keys)
            norms = with_room(norms, LONGEST_REPLACEMENT * len(options.tokens))
            letters = workspace.buffers(letter_scratch)
            written = Written(buffer.data, tokens.starts, tokens.ends, proposals.span, letters)
            spellings, threshold = proposals.candidates.spellings, settings.threshold
            write_best(
                self.model.alphabet, options, spellings, written, doubts, threshold, editable, norms
            )
        return norms


@kernel
def _list_words(tokens: Tokens, texts: I32, ids: I32) -> int:
    count = 0
    for text in texts:
        for token in range(tokens.firsts[text], tokens.firsts[text + 1]):
            ids[count] = tokens.words[token] if KIND_TRAITS[tokens.kinds[token]] & LEXICAL else 0
            count += 1
    return count


@kernel
def _spread(rows: I32, firsts: I32, texts: I32, places: I32) -> None:
    """Give the tokens of these texts their rows, which `_list_words` put in order."""
    count = 0
    for text in texts:
        for token in range(firsts[text], firsts[text + 1]):
            places[token] = rows[count]
            count += 1


def load_normalizer(path: Path) -> LearnedNormalizer:
    file = open_model(path, model_file.KIND, model_file.VERSION)
    language = file.facts.get("language")
    file.require(isinstance(language, str), "it names no language")
    if file.version < model_file.VERSION:
        from plainly.normalization.migration import from_version_1

        shipped = shipped_normalizer(str(language))
        return LearnedNormalizer(
            from_version_1(file, shipped.model if shipped else None), str(language)
        )
    return LearnedNormalizer(model_file.read(file), str(language))


@cache
def shipped_normalizer(label: str) -> LearnedNormalizer | None:
    if name_for(label) != label:
        return shipped_normalizer(name_for(label))
    return load_normalizer(FOLDER / f"{label}.plainly") if label in shipped_languages() else None
