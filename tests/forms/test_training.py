from plainly.engine.model_file import save_model
from plainly.forms import columns, lemma_model, lemmas
from plainly.forms.words import words_from
from plainly.training.forms.lemmas import train_lemmas
from plainly.training.treebanks import GoldSentence, SurfaceToken, Word


def sentence(*entries):
    words = [Word(*entry.split("/"), None, None) for entry in entries]
    return GoldSentence(
        "", [SurfaceToken(word.form, 0, 0, (word,)) for word in words], False, False, True
    )


def test_a_trained_model_reads_a_homograph_by_its_context(tmp_path, monkeypatch):
    sentences = [
        sentence("we/we/PRON", "wound/wind/VERB", "it/it/PRON"),
        sentence("the/the/DET", "wound/wound/NOUN", "healed/heal/VERB"),
    ] * 20
    path = tmp_path / "model"
    save_model(path, lemma_model.KIND, lemma_model.VERSION, train_lemmas("en", sentences, {}))
    model = lemma_model.load_lemma_model(path)
    monkeypatch.setattr(lemmas, "shipped_lemma_model", lambda _: model)
    words = words_from([["we", "wound"], ["the", "wound"]], "x-trained")
    assert columns.lemmas(words).to_list() == ["we", "wind", "the", "wound"]
