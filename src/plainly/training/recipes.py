"""Rebuilds the shipped models: `python -m plainly.training.recipes DATA [MODEL ...]`."""

import argparse
from importlib import import_module
from pathlib import Path

from plainly.engine.model_file import SHIPPED

#: In the order in which they build on each other. Each module has `build(data, models)`.
RECIPES = {
    "unicode": "plainly.training.unicode",
    "graphemes": "plainly.training.graphemes",
    "domains": "plainly.training.domains",
    "segmenters": "plainly.training.segmenter.recipe",
    "sentences": "plainly.training.sentences.recipe",
    "language": "plainly.training.language.shipped",
    "subword_characters": "plainly.training.subword_characters",
    "names": "plainly.training.tagging.names",
    "tagger": "plainly.training.tagging.shipped",
    "transliteration": "plainly.training.transliteration.shipped",
    "normalizers": "plainly.training.normalization.recipe",
    "han-baldwin": "plainly.training.han_baldwin",
    "forms": "plainly.training.forms.shipped",
}


def main() -> None:
    parser = argparse.ArgumentParser(description="Rebuild the shipped models from corpora.")
    parser.add_argument("data", type=Path, help="the folder of corpora")
    parser.add_argument("models", nargs="*", help=f"any of {', '.join(RECIPES)}; all by default")
    parser.add_argument("-o", "--output", type=Path, default=SHIPPED, help="the folder to write to")
    options = parser.parse_args()
    if not options.data.is_dir():
        parser.error(f"no such folder: {options.data}")
    if unknown := set(options.models) - set(RECIPES):
        parser.error(f"no such model: {', '.join(sorted(unknown))}")
    options.output.mkdir(parents=True, exist_ok=True)
    for name, module in RECIPES.items():
        if name in (options.models or RECIPES):
            print(f"building {name}", flush=True)
            import_module(module).build(options.data, options.output)


if __name__ == "__main__":
    main()
