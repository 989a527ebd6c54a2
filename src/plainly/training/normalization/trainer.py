"""Trains the ranker that languages share, and each language's own further trees."""

from collections.abc import Callable, Iterator, Sequence
from random import Random

import numpy as np

from plainly.engine.arrays import F32Matrix
from plainly.normalization import features as f
from plainly.normalization import lexicon as lex
from plainly.normalization.alphabet import decode_all
from plainly.normalization.forest import NO_TREES, SETTLED, Forest
from plainly.normalization.model import NormalizerModel, Ranker, load_replacements, load_rules
from plainly.normalization.normalizer import LearnedNormalizer
from plainly.normalization.packed_words import pack_words
from plainly.normalization.repair_kinds import ALL_KINDS
from plainly.training.normalization import ranking
from plainly.training.normalization.alphabets import recipe_of
from plainly.training.normalization.assembly import Assembly
from plainly.training.normalization.examples import FOLDS, Example, repaired
from plainly.training.normalization.informal import CarelessWriter, clean_posts
from plainly.training.normalization.ranking import FeatureRows, join, sample, train_forest
from plainly.training.normalization.sources import Annotations
from plainly.training.normalization.synthetic import (
    Lesson,
    NoiseMaker,
    sentences_of,
    synthetic_lessons,
    with_rare_words,
)
from plainly.training.normalization.vocabulary import TrainingVocabulary

NO_RANKER = Ranker(NO_TREES, NO_TREES, NO_TREES)
#: Clean prose counts as this many sentences, however many there are, up to a weight of _HEAVIEST.
_CLEAN_SENTENCES, _HEAVIEST = 30_000, 6
#: The same for the sentences that are searched for rare words.
_RARE_SENTENCES = 50_000
#: With this many clean sentences, a language gets its full share of noisy ones.
_ENOUGH = 12_000
_PAIRS_WEIGHT, _POSTS_WEIGHT, _WRITTEN_WEIGHT, _WORDS_WEIGHT = 9.0, 3.0, 3.0, 0.8
_SUGGESTED_WORDS = 400
#: The most rows that a language gives to the screen, to the shared trees and to its own.
_SCREEN_ROWS, _SHARED_ROWS, _OWN_ROWS = 40_000, 90_000, 300_000


class TrainingSet:
    """One language's examples, and the tables that describe each fold of them by the others."""

    def __init__(self, assembly: Assembly, model: NormalizerModel, scale: float = 1) -> None:
        self.language, self.model, self.scale = assembly.language, model, scale
        self.lessons: list[Lesson] = []
        self.word_pairs: list[tuple[str, str]] = []
        self._without_rare, self._rare_lesson = model, Lesson("rare words", [])
        self._folds = [(assembly.replacements(fold), assembly.rules(fold)) for fold in range(FOLDS)]

    def add_lessons(
        self,
        assembly: Assembly,
        held_out: Sequence[str],
        sources: Annotations,
        posts: Sequence[str] = (),
        foreign: Sequence[str] = (),
    ) -> None:
        """`held_out` is prose that the model has not seen, and `foreign` is in other languages."""
        whole = [example for example in sources.labels if example.is_whole]
        sentences = sentences_of(held_out, int(_CLEAN_SENTENCES * self.scale))
        weight = min(_CLEAN_SENTENCES * self.scale / max(len(sentences), 1), _HEAVIEST)
        clean = sentences or [repaired(example) for example in (*whole, *sources.pairs)]
        maker = NoiseMaker(self.language, assembly.vocabulary, assembly.readings, clean)
        writer = CarelessWriter(maker, assembly.vocabulary, assembly.readings)
        posts = clean_posts(assembly.vocabulary, assembly.readings, posts, int(3000 * self.scale))
        alphabet = self.model.alphabet
        splits = dict(decode_all(alphabet, pair[::-1]) for pair in sorted(assembly.splits))
        scale = self.scale * min(1, max(len(sentences) * weight, len(clean)) / _ENOUGH / self.scale)
        typed_posts = writer.write(posts, min(2 * len(posts), int(2500 * self.scale)))
        typed_prose = writer.write(clean, int(1200 * scale))
        typed = [
            example.text for example in (*typed_posts, *typed_prose) if not example.text.isupper()
        ]
        acronyms, caution = (recipe_of(self.language)[key] for key in ("acronyms", "caution"))
        self.lessons = [
            Lesson("clean", list(map(Example, sentences)), weight, caution),
            Lesson("foreign", list(map(Example, foreign))),
            Lesson("pairs", sources.pairs, _PAIRS_WEIGHT),
            Lesson("labelled posts", whole, _POSTS_WEIGHT),
            Lesson("written posts", sources.written, _WRITTEN_WEIGHT),
            Lesson("labelled words", [x for x in sources.labels if not x.is_whole], _WORDS_WEIGHT),
            *synthetic_lessons(maker, splits, scale, recipe_of(self.language)["slips"]),
            Lesson("clean posts", list(map(maker.doubting_confusions, posts)), 0.7),
            Lesson("careless posts", typed_posts),
            Lesson("careless prose", typed_prose, 0.8),
            Lesson("lone forms", writer.lone_forms([*clean, *posts], int(1000 * self.scale)), 0.6),
            Lesson("lookalikes", writer.lookalikes(sentences, int(150 * scale)), 1.2 * acronyms),
            Lesson(
                "lookalikes in noise", writer.lookalikes(typed, int(100 * scale)), 0.8 * acronyms
            ),
        ]
        if self.model.kinds != ALL_KINDS:
            self.lessons = [x for x in self.lessons if x.name in ("clean", "stretched")]
        changes = {
            (text[start:end], standard)
            for lesson in self.lessons
            if lesson.name in ("pairs", "labelled posts", "written posts", "slips")
            for text, repairs, _ in lesson.examples
            for start, end, standard in repairs
            if standard and standard != text[start:end]
        }
        for pairs, most in ((sorted(changes), self.scale), (sources.misspellings, 40)):
            self.word_pairs += Random(0).sample(
                pairs, min(int(_SUGGESTED_WORDS * most), len(pairs))
            )

    def add_rare_words(self, vocabulary: TrainingVocabulary, prose: Sequence[str]) -> None:
        """Mine false alarms from the prose that the lexicon was counted from.

        A word that it has once stands for the terms and names that new text will bring (Good and
        Turing), so it is described as if it had not been seen.
        """
        in_prose = self.model.traits[lex.IN_PROSE]
        if not in_prose.any():
            return
        is_rare = in_prose == in_prose[in_prose > 0].min()
        words, traits = vocabulary.words, self.model.traits.copy()
        traits[lex.IN_PROSE, is_rare] = 0
        traits[lex.CAPITALIZED, is_rare & (traits[lex.IN_POSTS] == 0)] = 0
        kept = [at for at, word in enumerate(words) if word not in vocabulary.singletons]
        self._without_rare = self.model._replace(
            words=pack_words([words[at] for at in kept]), traits=traits[:, kept]
        )
        others = np.flatnonzero(~is_rare & (in_prose > 0)).tolist()
        common = decode_all(self.model.alphabet, [words[at] for at in others])
        sentences = sentences_of(prose, int(_RARE_SENTENCES * self.scale))
        self._rare_lesson = Lesson(
            "rare words",
            with_rare_words(sentences, set(common)),
            min(_RARE_SENTENCES * self.scale / max(len(sentences), 1), _HEAVIEST / 2),
            recipe_of(self.language)["caution"],
        )

    def _normalizers(self, ranker: Ranker) -> Iterator[LearnedNormalizer]:
        """For each fold, one that has not seen it; and then one for the rare words."""
        whole = LearnedNormalizer(self.model, self.language, ranker)
        for replacements, rules in self._folds:
            normalizer = LearnedNormalizer(self.model, self.language, ranker)
            normalizer.network = whole.network
            normalizer.tables = whole.tables._replace(
                replacements=load_replacements(replacements), rules=load_rules(rules)
            )
            yield normalizer
        yield LearnedNormalizer(self._without_rare, self.language, ranker)

    def rows(
        self,
        describe: Callable[[LearnedNormalizer, Sequence[Example], F32Matrix], FeatureRows],
        ranker: Ranker,
    ) -> FeatureRows:
        folds: list[list[tuple[Example, Lesson]]] = [[] for _ in range(FOLDS)]
        for lesson in self.lessons:
            for example in lesson.examples:
                folds[example.fold].append((example, lesson))
        folds.append([(example, self._rare_lesson) for example in self._rare_lesson.examples])
        parts = []
        for normalizer, fold in zip(self._normalizers(ranker), folds, strict=True):
            weights = np.array([(lesson.weight, lesson.caution) for _, lesson in fold], np.float32)
            parts.append(describe(normalizer, [example for example, _ in fold], weights))
        return join(parts)

    def screen_rows(self) -> FeatureRows:
        rows = self.rows(ranking.screen_rows, NO_RANKER)
        # Without trees every candidate looks alike, so the sample is by weight and label alone.
        return sample(rows, int(_SCREEN_ROWS * self.scale))

    def context_rows(self, screen: Forest) -> FeatureRows:
        rows = self.rows(ranking.context_rows, NO_RANKER._replace(screen=screen))
        return sample(rows, int(_OWN_ROWS * self.scale))

    def suggestion_rows(self) -> FeatureRows:
        parts = [
            ranking.suggestion_rows(
                normalizer, [x for x in self.word_pairs if Example(x[0]).fold == fold]
            )
            for fold, normalizer in zip(range(FOLDS), self._normalizers(NO_RANKER), strict=False)
        ]
        return join(parts, f.SCREEN_FEATURES)


def train_screen(rows: Sequence[FeatureRows]) -> Forest:
    return train_forest(join(rows), 4, 0.3)


def train_suggesting(rows: Sequence[FeatureRows]) -> Forest:
    return train_forest(join(rows), 10, 0.15)


def train_shared(rows: Sequence[FeatureRows], scales: Sequence[float]) -> Forest:
    parts = [
        sample(own, int(_SHARED_ROWS * scale)) for own, scale in zip(rows, scales, strict=True)
    ]
    return train_forest(join(parts), 10, 0.15, least=5)


def train_own(
    rows: FeatureRows, shared: Forest, runs: int = 4, rate: float = 0.08, least: float = 3
) -> Forest:
    return train_forest(
        ranking.after(rows, shared, SETTLED), runs, rate, leaves=4 * runs, least=least
    )
