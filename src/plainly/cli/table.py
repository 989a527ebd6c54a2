"""Every command, by name. To add one, write a module beside this one and list its function here.

A command is a function with Typer's annotations. Its docstring is its help, where a line that
holds only \\b keeps the lines of the next paragraph, such as examples, as they are. So that
`--help` answers at once, a command imports the library inside the function. It reports bad input
by raising a `PlainlyError`.
"""

from collections.abc import Callable

from plainly.cli.corpus import report, stats
from plainly.cli.language_models import evaluate_language, train_language
from plainly.cli.languages import languages
from plainly.cli.normalizer import evaluate_normalizer, train_normalizer
from plainly.cli.pipelines import preset
from plainly.cli.review import review
from plainly.cli.tagger import evaluate_tagger, train_tagger
from plainly.cli.text_commands import TEXT_COMMANDS
from plainly.cli.train_dictionary import train_dictionary
from plainly.cli.train_segmenter import train_segmenter
from plainly.cli.train_subwords import train_subwords
from plainly.cli.warmup import warmup

Commands = dict[str, Callable[..., None]]

COMMANDS: Commands = {
    **TEXT_COMMANDS,
    "stats": stats,
    "report": report,
    "review": review,
    "preset": preset,
    "languages": languages,
    "warmup": warmup,
}

#: `plainly train NAME`
TRAIN: Commands = {
    "normalizer": train_normalizer,
    "dictionary": train_dictionary,
    "language": train_language,
    "segmenter": train_segmenter,
    "subwords": train_subwords,
    "tagger": train_tagger,
}

#: `plainly evaluate NAME`
EVALUATE: Commands = {
    "normalizer": evaluate_normalizer,
    "tagger": evaluate_tagger,
    "language": evaluate_language,
}
