import pickle
import random
import unicodedata

import numpy as np
import pytest

import plainly
from plainly.engine.model_file import save_model
from plainly.segmentation.lattice import choose_words, empty_lattice
from plainly.segmentation.model import KIND, PLACES, VERSION, load_segmenter, shipped_segmenters
from plainly.training.segmenter.trainer import train_segmenter


@pytest.mark.parametrize(
    "words",
    [
        "我们 明天 去 北京 开会 。",
        "我們 明天 去 台北 開會 。",
        "他 在 2019 年 买 了 iPhone 😂",
        "私 は 毎朝 コーヒー を 飲み ます 。",
        "東京 で 友達 に 会っ た",
        "ฉัน ชอบ กิน ข้าว มาก",
        "他 喜欢 音乐 ฉัน ชอบ แมว",
    ],
)
def test_words(words):
    text = words.replace(" ", "")
    assert plainly.tokenize(text) == words.split()
    assert [token.text for token in plainly.analyze(text).tokens] == words.split()


def test_the_textbook_example():
    words = plainly.tokenize("姚明进入总决赛")
    assert words in (["姚明", "进入", "总决赛"], ["姚明", "进入", "总", "决赛"])


def test_tags_given_tokens_and_scripts_without_a_model_stay_whole():
    assert plainly.tokenize("#我们明天去 ສະບາຍດີ") == ["#我们明天去", "ສະບາຍດີ"]
    (doc,) = plainly.analyze_tokens([["我们明天", "去"]])
    assert [token.text for token in doc.tokens] == ["我们明天", "去"]


def test_a_run_longer_than_a_window_is_cut_like_a_short_one():
    words = ["我们", "明天", "去", "北京", "开会"] * 2000
    assert plainly.tokenize("".join(words)) == words


def test_any_text_keeps_its_characters_and_marks_and_ignores_its_neighbours():
    chance = random.Random(2)
    letters = "我们的国𠀀々のはカーกาเน้ัๆສ\u0301\u3099a1 。😂\ud800"
    sizes = [*(chance.randrange(30) for _ in range(1500)), 3000]
    texts = ["".join(chance.choices(letters, k=size)) for size in sizes] + ["ก" + "้" * 2000]
    for text, tokens in zip(texts, plainly.tokenize(texts), strict=True):
        assert tokens == plainly.tokenize(text)
        assert "".join(tokens) == text.replace(" ", "")
        for token, following in zip(tokens, tokens[1:], strict=False):  # noqa: RUF007
            if token[-1] in "我กの" and unicodedata.category(following[0]) == "Mn":
                assert f"{token} " in text


def test_the_decoder_finds_the_best_of_all_cuts():
    chance, lattice, count, longest = np.random.default_rng(0), empty_lattice(), 10, 4
    places = lattice.place_scores[: PLACES * (count + 1)].reshape(-1, PLACES)[1:]

    def score(start, length):
        kinds = [3] if length == 1 else [0, *[1] * (length - 2), 2]
        return lattice.word_scores[start, length - 1] + sum(
            places[start + n, kind] for n, kind in enumerate(kinds)
        )

    def best(start):
        lengths = range(1, min(longest, count - 1 - start) + 1)
        return max((score(start, n) + best(start + n) for n in lengths), default=0)

    for _ in range(30):
        places[:] = chance.integers(-99, 99, places.shape)
        lattice.word_scores[:count, :longest] = chance.integers(-99, 99, (count, longest))
        choose_words(longest, count, lattice)
        start, total = 1, 0
        while start < count - 1:
            total += score(start, lattice.lengths[start])
            start += lattice.lengths[start]
        assert total == best(1)


def test_a_segmenter_can_be_trained_for_another_script(tmp_path):
    chance = random.Random(1)
    vocabulary = ["ຂ້ອຍ", "ມັກ", "ກິນ", "ເຂົ້າ", "ຫຼາຍ", "ໄປ", "ຕະຫຼາດ", "ມື້ນີ້"]
    texts = [chance.choices(vocabulary, k=6) for _ in range(120)]
    train_segmenter(texts[:100], tmp_path / "lao.model", "lo")
    pipeline = pickle.loads(pickle.dumps(plainly.Pipeline(segmenter=tmp_path / "lao.model")))
    assert pipeline.tokenize(["".join(words) for words in texts[100:]]) == texts[100:]
    assert pipeline.tokenize("我们开会") == ["我们", "开会"]
    with pytest.raises(plainly.InputError, match="without spaces"):
        train_segmenter([["plain", " ", "words"]], tmp_path / "none.model", "en")


def test_a_model_that_would_lead_a_kernel_astray_is_refused(tmp_path):
    tables = shipped_segmenters()[0].tables
    facts = {"language": "ja", "scripts": {"Hira": 2}}
    for fault in ({"rows": tables.rows + 10**6}, {"checks": tables.checks | 1}):
        save_model(tmp_path / "bad.model", KIND, VERSION, tables._replace(**fault), facts)
        with pytest.raises(plainly.ModelError, match="damaged"):
            load_segmenter(tmp_path / "bad.model")
