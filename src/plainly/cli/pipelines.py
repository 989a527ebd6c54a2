"""How a command gets its pipeline, and the command that prints a preset as a pipeline file."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, echo

from plainly.errors import InputError

if TYPE_CHECKING:
    from plainly.analysis.pipeline import Pipeline

RUN_STEPS = ("run", "normalize", "tokenize", "analyze", "report")


def chosen_pipeline(
    command: str,
    file: Path | None,
    preset: str | None,
    steps: str | None,
    allow_imports: bool,
    **options: Any,
) -> "Pipeline":
    """The `options` that were given take the place of the file's, and `steps` follow its own."""
    from plainly.analysis.pipeline import Pipeline
    from plainly.steps.pipeline_file import load_pipeline
    from plainly.steps.presets import PRESETS, preset_steps

    if file and preset:
        raise InputError("give either --pipeline or --preset; a pipeline file can name a preset")
    if (preset or steps) and command not in RUN_STEPS:
        raise InputError(f"only these commands run steps: {', '.join(RUN_STEPS)}")
    if command == "run" and not (file or preset or steps):
        raise InputError(f"give --pipeline FILE, --steps NAMES or --preset {'|'.join(PRESETS)}")
    given = {name: value for name, value in options.items() if value is not None}
    if file:
        given = load_pipeline(Pipeline, file, allow_imports).options | given
    if preset or steps:
        first = preset_steps(preset) if preset else given.get("steps") or ()
        given["steps"] = [*first, *(steps or "").replace(",", " ").split()]
    return Pipeline(**given)


def preset(
    name: Annotated[str, Argument(help="reading, search or training.", show_default=False)],
) -> None:
    """Print a preset as a pipeline file, to start your own from.

    \b
    Examples:
      plainly preset search > my.toml
      plainly run --pipeline my.toml -i posts.csv --column text -o clean.csv
    """
    from plainly.steps.pipeline_file import as_toml
    from plainly.steps.presets import preset_steps

    echo(as_toml({"steps": preset_steps(name)}, Path()), nl=False)
