"""The options that several commands share. A command takes a whole group as one parameter."""

from collections.abc import Callable
from dataclasses import dataclass, fields, is_dataclass
from functools import wraps
from inspect import Parameter, signature
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from plainly.cli.pipelines import RUN_STEPS, chosen_pipeline
from plainly.files.formats import Format
from plainly.files.options import ReadOptions

if TYPE_CHECKING:
    from plainly.analysis.pipeline import Pipeline


def with_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Show Typer the fields of each dataclass among the parameters, as parameters themselves."""
    own = signature(command).parameters
    groups: dict[str, Any] = {
        name: it.annotation for name, it in own.items() if is_dataclass(it.annotation)
    }

    @wraps(command)
    def run(**given: Any) -> None:
        for name, group in groups.items():
            given[name] = group(**{field.name: given.pop(field.name) for field in fields(group)})
        command(**given)

    flat = [
        parameter.replace(kind=Parameter.KEYWORD_ONLY)
        for name in own
        for parameter in (
            signature(groups[name]).parameters.values() if name in groups else [own[name]]
        )
    ]
    run.__signature__ = signature(command).replace(parameters=flat)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in flat}
    return run


def option(*names: str, help: str, metavar: str | None = None, **more: Any) -> Any:
    return Option(*names, help=help, metavar=metavar, show_default=False, **more)


def listed(values: list[str] | None) -> list[str] | None:
    """The items of an option that may be repeated, or hold several with commas between them."""
    return values and ",".join(values).replace(",", " ").split()


Lang = Annotated[str | None, option(metavar="CODE", help="The language of all texts.")]
Languages = Annotated[
    list[str] | None, option(metavar="CODES", help="The languages to choose from, as in es,pt.")
]
Threads = Annotated[int | None, option(metavar="N", help="How many cores to use; all by default.")]
Overwrite = Annotated[bool, option("--overwrite", help="Allow replacing an input, or its column.")]
Quiet = Annotated[
    bool,
    option("-q", "--quiet", help="Show no progress, and only notes of data left out or changed."),
]


@dataclass(frozen=True)
class Reading:
    column: Annotated[
        str | None, option("-c", "--column", metavar="NAME", help="The column of texts.")
    ] = None
    format: Annotated[
        Format | None, option("--format", metavar="ENDING", help="The input's format, such as csv.")
    ] = None
    encoding: Annotated[
        str | None, option(metavar="NAME", help="If it is not UTF-8, UTF-16 or cp1252.")
    ] = None
    delimiter: Annotated[
        str | None, option(metavar="CHAR", help="What parts the cells: a character, or tab.")
    ] = None
    quotes: Annotated[bool | None, option(help="Whether quotation marks enclose cells.")] = None
    header: Annotated[
        int | None, option(metavar="ROW", min=0, help="The row of column names; 0 for none.")
    ] = None
    sheet: Annotated[str | None, option(metavar="NAME", help="The sheet of a workbook.")] = None
    skip_bad_rows: Annotated[
        bool, option("--skip-bad-rows", help="Name each broken row, and go on without it.")
    ] = False

    def options(self) -> ReadOptions:
        return ReadOptions(**vars(self))


def _file(help: str, *names: str) -> Any:
    return option(*names, metavar="FILE", help=help)


@dataclass(frozen=True)
class Processing:
    """The arguments of `Pipeline`."""

    pipeline: Annotated[Path | None, _file("A pipeline file, in TOML.")] = None
    preset: Annotated[
        str | None, option(metavar="NAME", help="Ready --steps: reading, search or training.")
    ] = None
    steps: Annotated[
        str | None,
        option(metavar="NAMES", help="As in normalize,stem; for " + ", ".join(RUN_STEPS) + "."),
    ] = None
    allow_imports: Annotated[
        bool, option("--allow-imports", help="Import the functions that the pipeline names.")
    ] = False
    language: Annotated[Path | None, _file("Your own language identifier.", "--language-model")] = (
        None
    )
    normalizer: Annotated[
        list[Path] | None, _file("Your own normalizer, or han-baldwin; one for each language.")
    ] = None
    tagger: Annotated[Path | None, _file("Your own word tagger.")] = None
    segmenter: Annotated[Path | None, _file("Your own word segmenter.")] = None
    replacements: Annotated[Path | None, _file("Your own: lines of written<TAB>standard.")] = None
    keep: Annotated[Path | None, _file("Words never to change, one on each line.")] = None
    abbreviations: Annotated[Path | None, _file("More of them, one on each line.")] = None
    expansions: Annotated[Path | None, _file("More of them: lines of short<TAB>full.")] = None
    threshold: Annotated[
        float | None, option(metavar="P", help="The confidence that an edit needs; 0.5 by default.")
    ] = None
    strict: Annotated[
        bool, option("--strict", help="Change only unknown words, each to one word.")
    ] = False
    leave: Annotated[
        str | None, option(metavar="KINDS", help="Repairs not to make, such as texting,stretched.")
    ] = None

    def protect(self, output: Path | None, overwrite: bool) -> None:
        """The files that the options name are inputs too."""
        from plainly.files.source import ByteSource
        from plainly.files.writing import check_output

        given = [*vars(self).values(), *(self.normalizer or ())]
        paths = [path for path in given if isinstance(path, Path) and path.is_file()]
        check_output(output, map(ByteSource, paths), overwrite)

    def for_command(self, name: str) -> "Pipeline":
        from plainly.analysis.word_lists import read_replacements, read_words

        given: dict[str, Any] = vars(self) | {
            "strict": self.strict or None,
            "normalizer": self.normalizer or None,
            "leave": self.leave and [kind.strip() for kind in self.leave.split(",")],
            "abbreviations": self.abbreviations and read_words(self.abbreviations),
            "expansions": self.expansions and read_replacements(self.expansions),
        }
        return chosen_pipeline(name, given.pop("pipeline"), **given)
