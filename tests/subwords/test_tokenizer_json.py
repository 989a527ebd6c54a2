"""Files go both ways between plainly and Hugging Face's `tokenizers`."""

import json
import os
from itertools import product

import pytest
from tokenizers import AddedToken, Tokenizer, decoders, models, normalizers, processors, trainers
from tokenizers import pre_tokenizers as splitters

from plainly import InputError, ModelError, subwords


def assert_same(path, texts, *, offsets=True):
    ours, theirs = subwords.load(path), Tokenizer.from_file(str(path))
    for special in (True, False):
        expected = [theirs.encode(text, add_special_tokens=special) for text in texts]
        ids = ours.encode(texts, special_tokens=special)
        assert ids == [one.ids for one in expected]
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
    tokenizer.save(str(tmp_path / "tokenizer.json"))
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
    # There, the last digit of a score is read inexactly, and it can decide a tie.
    stored = json.loads(path.read_bytes(), parse_float=lambda text: round(float(text) * 64) / 64)
    path.write_text(json.dumps(stored))
    assert_same(path, texts)


def added(content, **settings):
    return {"added_tokens": [{"id": 450, "content": content, **settings}]}


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"normalizer": {"type": "NFKC"}}, "normalizer NFKC is not supported"),
        ({"pre_tokenizer": {"type": "Metaspace"}}, "pre-tokenizer Metaspace is not supported"),
        ({"post_processor": {"type": "Novel"}}, "post-processor Novel is not supported"),
        ({"decoder": {"type": "CTC"}}, "decoder CTC is not supported"),
        ({"model": {"type": "WordLevel"}}, "model WordLevel is not supported"),
        ({"model": {"dropout": 0.1}}, "dropout of BPE is not supported"),
        ({"truncation": {"max_length": 5}}, "truncation is not supported"),
        ({"version": "2.0"}, "version 2.0 of tokenizer.json is not supported"),
        (added("<x>", rstrip=True), "rstrip of the added token '<x>' is not supported"),
        (added("a b"), "holds white space"),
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
