"""For spaCy: the component `plainly` and the tokenizer `plainly.Tokenizer.v1`.

Both fill `token.norm_`, in lower case as spaCy has it. The fields of plainly's `Doc` and `Token`
become extensions, such as `doc._.plainly_lang` and `token._.plainly_kind`.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from plainly.extras import needs_extra

with needs_extra("spacy"):
    from spacy.language import Language
    from spacy.tokens import Doc, Token
    from spacy.util import DummyTokenizer, minibatch, registry

import plainly

#: Not the fields that are worked out when they are read: lemmas would slow every pipeline down.
_TOKEN_FIELDS = ["kind", "norm", "lang", "confidence", "native"]
_DOC_FIELDS = ["lang", "confidence", "normalized"]

for _name in _TOKEN_FIELDS:
    Token.set_extension(f"plainly_{_name}", default=None, force=True)
for _name in _DOC_FIELDS:
    Doc.set_extension(f"plainly_{_name}", default=None, force=True)


class Component:
    """Annotates the tokens that spaCy has cut."""

    def __init__(self, pipeline: "plainly.Pipeline", choices: dict[str, Any]) -> None:
        self._pipeline, self._choices = pipeline, choices

    def __call__(self, doc: Any) -> Any:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Any], batch_size: int = 1000) -> Iterator[Any]:
        for batch in minibatch(docs, batch_size):
            results = self._pipeline.analyze([doc.text for doc in batch], **self._choices)
            yield from map(_annotate, batch, results)


class SpacyTokenizer(DummyTokenizer):  # type: ignore[misc]
    """Cuts as plainly does. As in spaCy, all spacing but one space after a word is a token."""

    def __init__(self, vocab: Any, pipeline: "plainly.Pipeline", choices: dict[str, Any]) -> None:
        self.vocab, self._pipeline, self._choices = vocab, pipeline, choices

    def __call__(self, text: str) -> Any:
        result = self._pipeline.analyze(text, **self._choices)
        words, spaces, at = [], [], 0
        for token in [*result.tokens, None]:
            if gap := text[at : token.start if token else None]:
                words.append(gap)
                spaces.append(False)
            if token:
                words.append(token.text)
                spaces.append(text.startswith(" ", token.end))
                at = token.end + spaces[-1]
        return _annotate(Doc(self.vocab, words, spaces), result)


def _annotate(doc: Any, result: Any) -> Any:
    for name in _DOC_FIELDS:
        doc._.set(f"plainly_{name}", getattr(result, name))
    starts, ends = [it.start for it in result.tokens], [it.end for it in result.tokens]
    for token in doc:
        start, end = token.idx, token.idx + len(token)
        own = result.tokens[bisect_right(ends, start) : bisect_left(starts, end)]
        for name in _TOKEN_FIELDS if own else ():
            token._.set(f"plainly_{name}", getattr(own[0], name))
        # A piece of a word, such as the "nt" of "dont", keeps the norm that spaCy has for it.
        if own and start <= own[0].start and own[-1].end <= end:
            token.norm_ = "".join(it.norm for it in own).lower()
    return doc


def make_component(
    nlp: Any, name: str, lang: str | None, languages: list[str] | None, models: dict[str, Any]
) -> Component:
    """`models` holds the arguments of `plainly.Pipeline`."""
    return Component(plainly.Pipeline(**models), {"lang": lang, "languages": languages})


def make_tokenizer(
    lang: str | None = None,
    languages: list[str] | None = None,
    models: dict[str, Any] | None = None,
) -> Callable[[Any], SpacyTokenizer]:
    choices = {"lang": lang, "languages": languages}
    return lambda nlp: SpacyTokenizer(nlp.vocab, plainly.Pipeline(**models or {}), choices)


Language.factory(
    "plainly",
    default_config={"lang": None, "languages": None, "models": {}},
    assigns=["token.norm"],
    func=make_component,
)
registry.tokenizers.register("plainly.Tokenizer.v1", func=make_tokenizer)
