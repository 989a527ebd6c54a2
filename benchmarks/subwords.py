"""Subwords: ids against Hugging Face's, and encoding and learning beside the peers.

The files of `MODELS` are downloaded from the model hub.
"""

import io
import os
import random
import tempfile
import time
from pathlib import Path

os.environ["RAYON_NUM_THREADS"] = "1"  # the peers read it when they start their threads

import gigatoken
import pyarrow as pa
import sentencepiece
import tiktoken
import tokenizers
import tokie
from huggingface_hub import hf_hub_download

from benchmarks.common import english_tweets, first_pass, print_table, read_lines, seconds
from plainly import subwords
from plainly.subwords.byte_letters import to_bytes

MODELS = [
    "openai-community/gpt2",
    "FacebookAI/roberta-base",
    "google-bert/bert-base-uncased",
    "google-bert/bert-base-cased",
    "sentence-transformers/all-MiniLM-L6-v2",
    "HuggingFaceTB/SmolLM2-135M-Instruct",
    "google-t5/t5-small",
    "FacebookAI/xlm-roberta-base",
]
GPT2_PATTERN = r"'s|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+"
GPT2_LIKE = {*MODELS[:2], "our bpe"}
TWEETS = 115_000  # 10 MB
PIECES = 16_000
LOSSLESS = {
    "byte_fallback": True,
    "normalization_rule_name": "identity",
    "remove_extra_whitespaces": False,
}


def every_character():
    """Each beside a letter, a digit and a sign. Planes 4 to 13, 15 and 16 are only sampled."""
    points = [*range(0xD800), *range(0xE000, 0x40000), *range(0xE0000, 0xE1000)]
    points += range(0x40000, 0x110000, 251)
    cases = [f"a{one}s 1{one}0 !{one}!" for one in map(chr, points)]
    return [" ".join(cases[at : at + 8]) for at in range(0, len(cases), 8)]


def parity(files, data, tweets):
    posts = [line for path in sorted(data.glob("raw/[!e]*.txt.xz")) for line in read_lines(path)]
    samples = {
        "English tweets": tweets[:10_000],
        "posts in other languages": random.Random(0).sample(posts, 10_000),
        "lines that hold every character": every_character(),
    }
    rows = []
    for name, path in files.items():
        ours, theirs = subwords.load(path), tokenizers.Tokenizer.from_file(path)
        rows.append([name])
        for texts in samples.values():
            pairs = zip(ours.encode(texts), texts, strict=True)
            rows[-1].append(sum(ids != theirs.encode(text).ids for ids, text in pairs))
        peer, texts = tokie.Tokenizer.from_json(path), samples["English tweets"]
        pairs = zip(ours.encode(texts, special_tokens=False), texts, strict=True)
        rows[-1].append(
            sum(ids != list(peer.encode(text, add_special_tokens=False).ids) for ids, text in pairs)
        )
    header = ["", *(f"of {len(texts):,} {name}" for name, texts in samples.items())]
    title = "Texts whose ids differ from those of `tokenizers`"
    print_table(title, [*header, "tweets that differ in tokie"], rows)


def load_tiktoken(path):
    tokenizer = subwords.load(path)
    pieces = ["".join(merge) for merge in tokenizer.merges]
    pieces = [piece for piece in tokenizer.vocab if len(piece) == 1] + pieces
    ranks = {to_bytes(piece): rank for rank, piece in enumerate(pieces)}
    encoding = tiktoken.Encoding(
        "peer", pat_str=GPT2_PATTERN, mergeable_ranks=ranks, special_tokens={}
    )
    return lambda texts: list(map(encoding.encode_ordinary, texts))


def peer_seconds(load, path, texts):
    """The best first pass of three, each by a tokenizer that is warm but has not met the texts."""
    times = []
    for _ in range(3):
        encode = load(path)
        encode(["warm up"] * 100)
        times.append(seconds(lambda encode=encode: encode(texts)))
    return min(times)


def encoding_row(name, path, tweets):
    ours, column = subwords.load(path, truncation=False, padding=False), pa.array(tweets)
    megabytes = column.buffers()[2].size / 1e6
    first = first_pass(lambda: ours.encode(column, threads=1), repeats=5)
    flat = peer_seconds(lambda p: tokie.Tokenizer.from_json(p).encode_batch_flat, path, tweets)
    times = [
        first,
        seconds(lambda: ours.encode(column, threads=1)),
        first_pass(lambda: ours.encode(column, threads=2), time.perf_counter),
        first_pass(lambda: ours.encode(tweets, threads=1), repeats=1),
        flat,
        peer_seconds(lambda p: tokie.Tokenizer.from_json(p).encode_batch, path, tweets),
    ]
    if name in GPT2_LIKE:
        times.append(peer_seconds(load_gigatoken, path, tweets))
        times.append(peer_seconds(load_tiktoken, path, tweets))
    speeds = [megabytes / one for one in times]
    return [name, flat / first, *speeds, *[""] * (8 - len(speeds))]


def load_gigatoken(path):
    return gigatoken.Tokenizer.from_json(Path(path).read_text("utf-8")).encode_batch


def encoding(files, tweets):
    header = ["", "× tokie flat", "Arrow column, first pass", "second pass", "two threads (wall)"]
    header += ["list", "tokie flat", "tokie batch", "gigatoken batch", "tiktoken"]
    rows = [encoding_row(name, path, tweets) for name, path in files.items()]
    print_table("Encoding unseen English tweets, MB/s", header, rows)


def learn_plainly(texts, **options):
    return subwords.train(texts, vocab_size=PIECES, **options).encode


def learn_tokenizers(texts):
    splitter = tokenizers.pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer = tokenizers.Tokenizer(tokenizers.models.BPE())
    tokenizer.pre_tokenizer = splitter
    trainer = tokenizers.trainers.BpeTrainer(
        vocab_size=PIECES, initial_alphabet=splitter.alphabet(), show_progress=False
    )
    tokenizer.train_from_iterator(texts, trainer)
    return lambda texts: [tokenizer.encode(text).ids for text in texts]


def learn_sentencepiece(texts, **options):
    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(texts),
        model_writer=model,
        model_type="bpe",
        vocab_size=PIECES,
        num_threads=1,
        minloglevel=2,
        **options,
    )
    return sentencepiece.SentencePieceProcessor(model_proto=model.getvalue()).encode


def learning(seen, unseen):
    learners = {
        "plainly BPE": (learn_plainly, {}),
        "tokenizers BPE": (learn_tokenizers, {}),
        "SentencePiece BPE, lossless": (learn_sentencepiece, LOSSLESS),
        "SentencePiece BPE, its lossy defaults": (learn_sentencepiece, {}),
        "plainly BPE, split=spaces": (learn_plainly, {"split": "spaces"}),
        "plainly WordPiece": (learn_plainly, {"algorithm": "wordpiece"}),
        "plainly WordPiece, score=frequency": (
            learn_plainly,
            {"algorithm": "wordpiece", "score": "frequency"},
        ),
        "plainly unigram": (learn_plainly, {"algorithm": "unigram"}),
    }
    subwords.train(seen[:10])  # compiled and loaded
    size, rows = sum(len(text.encode()) for text in unseen), []
    for name, (learn, options) in learners.items():
        start = time.process_time()
        encode = learn(seen, **options)
        took = time.process_time() - start
        pieces = sum(map(len, encode(unseen)))
        rows.append([name, took, f"{pieces:,}", f"{size / pieces:.3f}"])
    title = f"Learning {PIECES:,} pieces from {sum(len(t.encode()) for t in seen) / 1e6:.1f} MB"
    print_table(title, ["", "seconds", "pieces in unseen tweets", "bytes per piece"], rows)


def run(data):
    tweets = english_tweets(data, 2 * TWEETS)
    seen, unseen = tweets[:TWEETS], tweets[TWEETS:]
    files = {name: hf_hub_download(name, "tokenizer.json") for name in MODELS}
    with tempfile.TemporaryDirectory() as folder:
        for algorithm in ("bpe", "wordpiece", "unigram"):
            path = files[f"our {algorithm}"] = f"{folder}/{algorithm}.json"
            subwords.train(seen, algorithm, PIECES).save(path)
        parity(files, data, unseen)
        encoding(files, unseen)
    learning(seen, unseen)
