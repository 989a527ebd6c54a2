"""Fills the report's template, which escapes all that it is given."""

from functools import cache
from typing import TYPE_CHECKING, Any

from jinja2 import Environment, PackageLoader, StrictUndefined, Template

from plainly.corpus.plots import heaps_plot, zipf_plot
from plainly.corpus.statistics import ranked

if TYPE_CHECKING:
    from plainly.corpus.reporting import Report

_LONGEST_FORM = 40
_QUOTES, _TERMS = 12, 15
_OTHER_LABELS = {
    "und": "No language",
    "name": "Names",
    "other": "No language",
    "mixed": "Mixed inside the word",
    "unk": "Not identified",
}


def page_of(report: "Report") -> str:
    names = report.language_names | _OTHER_LABELS
    commonest, doubtful = report.edits.commonest(_QUOTES), report.edits.least_confident(_QUOTES)
    quotes = [*(group.first for group in commonest), *doubtful]
    terms, group_terms = report.stats.top_terms(_TERMS), report.stats.distinctive_terms(_TERMS)
    lists: list[Any] = [*terms.values(), *group_terms.values(), report.unknown]
    forms = [form for quote in quotes for form in quote[:4]] + list(group_terms)
    masks = report.privacy.masks_of(forms + [term[0] for it in lists for term in it])
    page = _template().render(
        vars(report),
        commonest=commonest,
        doubtful=doubtful,
        terms=terms,
        group_terms=group_terms,
        masks=masks,
        name_of=lambda label: names.get(label) or label,
        zipf_plot=zipf_plot(report.stats),
        heaps_plot=heaps_plot(report.stats),
    )
    return page.encode("utf-8", "replace").decode()  # a text may hold lone surrogates


@cache
def _template() -> Template:
    environment = Environment(
        loader=PackageLoader("plainly.corpus"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(number="{:,}".format, share=_share, short=_short, ranked=ranked)
    return environment.get_template("report.html")


def _share(part: float, whole: float) -> str:
    """Never 0% for something, nor 100% for less than all."""
    if part in (0, whole):
        return "100%" if part else "0%"
    share = part / whole
    return "<0.1%" if share < 0.001 else ">99.9%" if 0.999 < share < 1 else f"{share:.1%}"


def _short(form: str) -> str:
    return form if len(form) <= _LONGEST_FORM else form[: _LONGEST_FORM - 1] + "…"
