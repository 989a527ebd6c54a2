"""What is kept about words saves time and memory, and never changes a result."""

import random
import tracemalloc

import numpy as np

import plainly
from plainly.engine.workspace import TABLE_WORDS, forget_words
from plainly.normalization import model as model_file
from plainly.normalization.lexicon import FLAGS, SETTLED
from plainly.normalization.normalizer import shipped_normalizer
from plainly.normalization.notes import empty_notes


def noisy_texts(language, count):
    chance = random.Random(0)
    words = chance.sample(sorted(shipped_normalizer(language).standard_words()), 6 * count)
    casings = (str.lower, str.lower, str.title, str.upper)
    texts = [" ".join(chance.choice(casings)(w) for w in words[at::count]) for at in range(count)]
    return plainly.add_noise(texts, rate=0.5, seed=0, lang=language)


def test_notes_that_grow_in_a_batch_change_no_result():
    texts = noisy_texts("en", 1000)
    texts.append(" ".join(texts))
    forget_words()
    longest = plainly.normalize(texts[-1], lang="en")
    forget_words()
    together = plainly.normalize(texts, lang="en", threads=1)
    assert together[-1] == longest
    assert sum(map(str.__ne__, texts, together)) > 100
    for text, result in list(zip(texts, together, strict=True))[:-1:10]:
        forget_words()
        assert plainly.normalize(text, lang="en") == result


def test_new_notes_are_small():
    tracemalloc.start()
    notes = empty_notes(TABLE_WORDS)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak - notes.rows.nbytes < 200_000


def test_settled_words_are_those_that_a_search_would_leave(tmp_path):
    model = shipped_normalizer("nl").model
    lexicon = model.knowledge.lexicon
    assert np.mean(lexicon.traits[:, FLAGS] & SETTLED > 0) > 0.3
    unsettled = lexicon.traits.copy()
    unsettled[:, FLAGS] &= SETTLED - 1
    knowledge = model.knowledge._replace(lexicon=lexicon._replace(traits=unsettled))
    model_file.save(tmp_path / "slow.model", model._replace(knowledge=knowledge), "nl")
    texts = noisy_texts("nl", 2000)
    searching = plainly.Pipeline(normalizer=tmp_path / "slow.model")
    assert searching.normalize(texts, lang="nl") == plainly.normalize(texts, lang="nl")
