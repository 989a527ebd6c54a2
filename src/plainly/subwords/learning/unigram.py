"""Learns a unigram vocabulary with SentencePiece, and completes it so that it loses nothing."""

import io
import re
from collections import Counter

from plainly.errors import InputError
from plainly.subwords.byte_letters import byte_piece
from plainly.subwords.learning.counting import WordCounts

UNKNOWN = "<unk>"
_ASCII = [chr(point) for point in range(0x80)]
_RESERVED = [UNKNOWN, *map(byte_piece, range(0x80, 0x100))]
#: The pieces that every vocabulary has.
BASE_SIZE = len(_RESERVED) + len(_ASCII)

_SPACE = "\N{LOWER ONE EIGHTH BLOCK}"  # how SentencePiece writes one
# What SentencePiece can take: short runs without controls, surrogates, or signs of its own.
_STRETCH = re.compile(rf"[^\0-\x1f\ud800-\udfff{_SPACE}\N{{LOWER FIVE EIGHTHS BLOCK}}]{{1,500}}")
_SCORE_STEP = 1 / 256  # sums of these are exact, so every encoder meets the same ties


def learn_unigram(corpus: WordCounts, size: int, *, by_script: bool) -> list[tuple[str, float]]:
    """Pieces with their log probabilities. The first is UNKNOWN, which is never used."""
    stretches: Counter[str] = Counter()
    for word, count in zip(corpus.words.to_list(), corpus.counts.tolist(), strict=True):
        for stretch in _STRETCH.findall(word):
            stretches[stretch] += count
    learned = _run_sentencepiece(stretches, size, by_script) if stretches else {}
    scores = {piece: round(score / _SCORE_STEP) * _SCORE_STEP for piece, score in learned.items()}
    optional = sorted(scores.keys() - {*_ASCII, *_RESERVED}, key=lambda one: (-scores[one], one))
    least = min(scores.values(), default=0.0) - 1
    # A text that holds the name of a reserved piece is spelled letter by letter.
    reserved = [(piece, least * (len(piece) + 1)) for piece in _RESERVED]
    kept = _ASCII + optional[: size - BASE_SIZE]
    return reserved + [(piece, scores.get(piece, least)) for piece in kept]


def _run_sentencepiece(words: Counter[str], size: int, by_script: bool) -> dict[str, float]:
    try:
        import sentencepiece
    except ImportError as error:
        message = "learning a unigram vocabulary needs SentencePiece: pip install 'plainly[train]'"
        raise InputError(message) from error
    letters = set("".join(words))
    wanted = size - BASE_SIZE + len(letters.intersection(_ASCII))
    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=(f"{word}\t{count}" for word, count in words.items()),
        input_format="tsv",
        model_writer=model,
        vocab_size=max(wanted, len(letters)) + 1,  # with its own unknown piece
        hard_vocab_limit=False,
        normalization_rule_name="identity",
        add_dummy_prefix=False,
        remove_extra_whitespaces=False,
        split_by_unicode_script=by_script,
        split_by_number=by_script,
        bos_id=-1,
        eos_id=-1,
        num_threads=1,  # its result depends on their number
        minloglevel=2,
    )
    learned = sentencepiece.SentencePieceProcessor(model_proto=model.getvalue())
    return {
        learned.id_to_piece(id).replace(_SPACE, " "): learned.get_score(id)
        for id in range(1, len(learned))
    }
