"""Files go both ways between plainly and Hugging Face's `tokenizers`."""

import json
import os
import random
from functools import partial
from itertools import product

import pytest
import sentencepiece
from tokenizers import (
    AddedToken,
    Regex,
    Tokenizer,
    decoders,
    models,
    normalizers,
    processors,
    trainers,
)
from tokenizers import pre_tokenizers as splitters

from plainly import InputError, ModelError, subwords
from plainly.subwords.scheme import WORD_PATTERNS

COMPATIBLE = [*"ﬁ½Ａ´™ㄱㅏｶﾞ\u0600\u0338\ufe0f\u200bﷺ", "e\u0301", "\r\n"]


def assert_same(path, texts, *, offsets=True):
    ours, theirs = subwords.load(path), Tokenizer.from_file(str(path))
    for special in (True, False):
        expected = [theirs.encode(text, add_special_tokens=special) for text in texts]
        ids = ours.encode(texts, special_tokens=special)
        assert ids == [one.ids for one in expected]
        # Short input is not cut into pre-tokens.
        assert [ours.encode(text, special_tokens=special) for text in texts[:50]] == ids[:50]
        decoded = [theirs.decode(one, skip_special_tokens=not special) for one in ids]
        assert ours.decode(ids, special_tokens=special) == decoded
        if offsets:
            assert ours.offsets(texts, special_tokens=special) == [one.offsets for one in expected]


def learn(tmp_path, corpus, model, trainer, added=(), **stages):
    tokenizer = Tokenizer(model)
    for name, stage in stages.items():
        setattr(tokenizer, name, stage)
    tokenizer.train_from_iterator(corpus, trainer)
    tokenizer.add_special_tokens(list(added))
    # There, the last digit of a score is read inexactly, and it can decide a tie.
    stored = json.loads(tokenizer.to_str(), parse_float=lambda text: round(float(text) * 64) / 64)
    (tmp_path / "tokenizer.json").write_text(json.dumps(stored))
    return tmp_path / "tokenizer.json"


def test_our_files_give_the_same_there(tmp_path, tokenizer, texts):
    tokenizer.save(path := tmp_path / "ours.json")
    assert subwords.load(path).encode(texts) == tokenizer.encode(texts)
    # There, the bytes of a run of unknown characters all span the whole run.
    assert_same(path, texts, offsets="<0xC3>" not in tokenizer.vocab)


@pytest.mark.parametrize(("prefix_space", "trims"), [*product((False, True), repeat=2)])
def test_files_like_those_of_gpt2_and_roberta(tmp_path, corpus, texts, prefix_space, trims):
    alphabet = splitters.ByteLevel.alphabet()
    path = learn(
        tmp_path,
        corpus,
        models.BPE(),
        trainers.BpeTrainer(initial_alphabet=alphabet, special_tokens=["<s>", "</s>"]),
        added=[AddedToken("<mask>", lstrip=True, normalized=True), "ing", "中文"],
        pre_tokenizer=splitters.ByteLevel(add_prefix_space=prefix_space),
        post_processor=processors.RobertaProcessing(("</s>", 1), ("<s>", 0), trims, prefix_space),
        decoder=decoders.ByteLevel(),
    )
    assert_same(path, texts)


@pytest.mark.parametrize("settings", [*product((False, True), repeat=4)], ids=str)
def test_files_like_those_of_bert(tmp_path, corpus, texts, settings):
    specials = ["[UNK]", "[CLS]", "[SEP]", "[MASK]"]
    template = processors.TemplateProcessing(
        "[CLS] $A [SEP]", special_tokens=[("[CLS]", 1), ("[SEP]", 2)]
    )
    path = learn(
        tmp_path,
        corpus,
        models.WordPiece(unk_token="[UNK]"),
        trainers.WordPieceTrainer(vocab_size=300, special_tokens=specials),
        normalizer=normalizers.BertNormalizer(*settings),
        pre_tokenizer=splitters.BertPreTokenizer(),
        post_processor=template,
        decoder=decoders.WordPiece(),
    )
    assert_same(path, texts[:500])


@pytest.mark.parametrize("splitter", [splitters.ByteLevel(False), splitters.WhitespaceSplit()])
def test_vocabularies_that_lack_letters(tmp_path, corpus, texts, splitter):
    path = learn(tmp_path, corpus, models.BPE(), trainers.BpeTrainer(), pre_tokenizer=splitter)
    assert_same(path, texts, offsets=False)  # there, a dropped letter shifts the later ones
    trainer = trainers.UnigramTrainer(vocab_size=200, special_tokens=["<?>"], unk_token="<?>")
    path = learn(tmp_path, corpus, models.Unigram(), trainer, pre_tokenizer=splitter)
    assert_same(path, texts)


@pytest.mark.parametrize("side", ["left", "right"])
@pytest.mark.parametrize(
    "padding",
    [None, {}, {"length": 9}, {"pad_to_multiple_of": 4}, {"length": 5, "pad_to_multiple_of": 4}],
    ids=str,
)
def test_truncation_and_padding(tmp_path, trained, texts, side, padding):
    trained["bpe with special tokens"].save(path := tmp_path / "tokenizer.json")
    theirs = Tokenizer.from_file(str(path))
    theirs.post_processor = processors.BertProcessing(("<mask>", 1), ("<s>", 0))
    whole = [theirs.encode(text).ids for text in texts[:300]]
    theirs.enable_truncation(12, stride=2, direction=side)
    if padding is not None:
        theirs.enable_padding(direction=side, pad_id=1, pad_token="<mask>", **padding)
    theirs.save(str(path))
    assert_same(path, texts[:300])
    assert subwords.load(path, truncation=False, padding=False).encode(texts[:300]) == whole


@pytest.fixture(scope="module")
def precompiled():
    """The normalizer of T5 and XLM-R, which is SentencePiece's default."""
    normalizer = sentencepiece.SentencePieceNormalizer(rule_name="nmt_nfkc")
    spec = normalizer.serialized_normalizer_spec()
    # The table is the protocol buffer's second field, after the name and three bytes of size.
    start = 2 + spec[1] + 1
    size = sum((byte & 0x7F) << 7 * place for place, byte in enumerate(spec[start : start + 3]))
    return normalizers.Precompiled(spec[start + 3 : start + 3 + size])


@pytest.mark.parametrize("scheme", ["always", "first", "never"])
@pytest.mark.parametrize("shape", ["t5", "flan", "marks", "unsplit"])
def test_files_like_those_of_t5_and_xlm_r(tmp_path, corpus, texts_with, precompiled, shape, scheme):
    metaspace = splitters.Metaspace(prepend_scheme=scheme, split=shape != "unsplit")
    squeeze = normalizers.Replace(Regex(" {2,}"), "▁" if shape == "marks" else " ")
    path = learn(
        tmp_path,
        corpus[:200],
        models.Unigram(),
        trainers.UnigramTrainer(vocab_size=150, special_tokens=["<s>", "<unk>"], unk_token="<unk>"),
        added=[AddedToken("<mask>", lstrip=True)],
        normalizer=precompiled if shape == "t5" else normalizers.Sequence([precompiled, squeeze]),
        pre_tokenizer=splitters.Sequence(
            [splitters.WhitespaceSplit()] * (shape == "t5") + [metaspace]
        ),
        decoder=decoders.Metaspace(prepend_scheme=scheme),
    )
    # There, dropping a character can shift the offsets of others, and so what counts as first.
    assert_same(path, texts_with(2, 500, COMPATIBLE, ["\x0b"] * (scheme == "first")), offsets=False)
    assert_same(path, ["ab1  .é中", " ﬁ½Ａ <mask>a<s> b "] * 60)


def test_files_like_that_of_llama(tmp_path, corpus, texts_with):
    as_bytes = [f"<0x{byte:02X}>" for byte in range(256)]
    path = learn(
        tmp_path,
        corpus[:100],
        models.BPE(unk_token="<unk>", fuse_unk=True, byte_fallback=True),
        trainers.BpeTrainer(vocab_size=450, special_tokens=["<unk>", "<s>", *as_bytes]),
        normalizer=normalizers.Sequence([normalizers.Prepend("▁"), normalizers.Replace(" ", "▁")]),
        decoder=decoders.Sequence(
            [
                decoders.Replace("▁", " "),
                decoders.ByteFallback(),
                decoders.Fuse(),
                decoders.Strip(" ", 1),
            ]
        ),
    )
    stored = json.loads(path.read_bytes())
    path.write_text(json.dumps({**stored, "added_tokens": stored["added_tokens"][:2]}))
    assert_same(path, texts_with(4, 500, [], without=["<0xC3>"]))  # that piece is half a character


NORMALIZERS = [
    normalizers.BertNormalizer(),
    normalizers.BertNormalizer(lowercase=False),
    normalizers.Lowercase(),
    *(form() for form in (normalizers.NFC, normalizers.NFD, normalizers.NFKC, normalizers.NFKD)),
    normalizers.StripAccents(),
    normalizers.Strip(),
    normalizers.Strip(left=False),
    normalizers.Replace("''", '"'),
    normalizers.Replace("b", "c d"),
    normalizers.Replace(Regex(r"\s+"), " "),
]
PRE_TOKENIZERS = [
    splitters.BertPreTokenizer(),
    splitters.WhitespaceSplit(),
    splitters.Whitespace(),
    splitters.Digits(True),
    splitters.Digits(False),
    splitters.Metaspace(),
    splitters.Punctuation(),
    splitters.Punctuation("contiguous"),
    splitters.CharDelimiterSplit("a"),
    splitters.Split(Regex(WORD_PATTERNS[0]), "isolated"),
    splitters.Split(Regex(WORD_PATTERNS[1]), "isolated"),
    splitters.Split(Regex(r"\p{L}+"), "removed", invert=True),
    splitters.Split(Regex("[ .1]"), "merged_with_previous"),
    splitters.Split("'", "merged_with_next"),
]
ADDED = ["<mask>", "[MASK]", "The", "ing", "中文", "a1", "b .", "  ", "É", "'s"]


@pytest.mark.parametrize("seed", range(60))
def test_components_in_any_combination(tmp_path, corpus, texts_with, seed):
    chance = random.Random(seed)
    steps = chance.sample(PRE_TOKENIZERS, chance.randint(0, 2))
    if chance.random() < 0.5:
        steps.append(splitters.ByteLevel(chance.random() < 0.3, use_regex=chance.random() < 0.8))
    affixes = chance.choice(
        [{}, {}, {"end_of_word_suffix": "</w>"}, {"continuing_subword_prefix": "##"}]
    )
    options = {name: chance.random() < 0.5 for name in ("fuse_unk", "ignore_merges")}
    model, trainer = chance.choice(
        [
            (
                models.BPE(unk_token="<?>", **options, **affixes),
                partial(trainers.BpeTrainer, **affixes),
            )
        ]
        * 3
        + [
            (models.WordPiece(unk_token="<?>"), trainers.WordPieceTrainer),
            (models.WordLevel(unk_token="<?>"), trainers.WordLevelTrainer),
        ]
    )
    flags = ("lstrip", "rstrip", "single_word", "normalized")
    added = [
        AddedToken(text, **{flag: chance.random() < 0.25 and not text.isspace() for flag in flags})
        for text in chance.sample(ADDED, chance.randint(0, 3))
    ]
    path = learn(
        tmp_path,
        corpus[:100],
        model,
        trainer(vocab_size=250, special_tokens=["<?>"]),
        added,
        normalizer=normalizers.Sequence(chance.sample(NORMALIZERS, chance.randint(0, 2))),
        pre_tokenizer=splitters.Sequence(steps),
    )
    texts = texts_with(seed, 300, COMPATIBLE + ADDED + [" "] * 10)
    theirs = Tokenizer.from_file(str(path))
    assert subwords.load(path).encode(texts) == [theirs.encode(text).ids for text in texts]


def replacing(pattern):
    return {"normalizer": {"type": "Replace", "pattern": {"Regex": pattern}, "content": ""}}


def added(content, **settings):
    return {"added_tokens": [{"id": 450, "content": content, **settings}]}


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"normalizer": {"type": "Nmt"}}, "normalizer Nmt is not supported"),
        ({"pre_tokenizer": {"type": "UnicodeScripts"}}, "UnicodeScripts is not supported"),
        (replacing(r"\h"), "pattern .* is not supported"),
        (replacing("("), "pattern .* is not supported"),
        ({"normalizer": {"type": "Precompiled", "precompiled_charsmap": "/w=="}}, "not a valid"),
        ({"post_processor": {"type": "Novel"}}, "post-processor Novel is not supported"),
        ({"decoder": {"type": "CTC"}}, "decoder CTC is not supported"),
        ({"model": {"type": "Novel"}}, "model Novel is not supported"),
        ({"model": {"dropout": 0.1}}, "dropout of BPE is not supported"),
        ({"truncation": {"max_length": 5, "strategy": "OnlySecond"}}, "OnlySecond"),
        ({"truncation": {"max_length": -1}}, "leaves no room"),
        ({"padding": {"strategy": {"Fixed": -1}, "pad_id": 0}}, "padded length -1"),
        ({"version": "2.0"}, "version 2.0 of tokenizer.json is not supported"),
        (added("<x>", id=-1), "id -1"),
        ({"model": {"merges": [["a", "missing"]]}}, "lacks 'missing'"),
        ({"model": {"vocab": {"a": "one"}}}, "id 'one'"),
        ({"model": {"vocab": 5}}, "not a valid tokenizer.json"),
    ],
)
def test_what_is_not_supported_is_refused_by_name(tmp_path, trained, change, cause):
    trained["bpe"].save(path := tmp_path / "tokenizer.json")
    stored = json.loads(path.read_bytes())
    model = stored["model"] | change.get("model", {})
    path.write_text(json.dumps({**stored, **change, "model": model}))
    with pytest.raises(ModelError, match=cause):
        subwords.load(path)


@pytest.mark.parametrize(
    "content", [b"", b"[]", b"{}", b"null", b"\xff\xfe\xfa", b"[" * 9999], ids=range(6)
)
def test_other_files_are_refused(tmp_path, content):
    (tmp_path / "tokenizer.json").write_bytes(content)
    with pytest.raises(ModelError, match="is not a valid tokenizer"):
        subwords.load(tmp_path)


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_is_not_replaced(tmp_path, trained):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(InputError, match="not an ordinary file"):
        trained["bpe"].save(tmp_path / "pipe")


def test_missing_places_are_named(tmp_path, trained):
    with pytest.raises(ModelError, match=r"cannot read .*absent"):
        subwords.load(tmp_path / "absent.json")
    with pytest.raises(InputError, match=r"cannot write .*absent"):
        trained["bpe"].save(tmp_path / "absent/tokenizer.json")
