"""Prints accuracy and speed beside the peers: `python -m benchmarks DATA [SECTION ...]`."""

import argparse
from importlib import import_module
from pathlib import Path

#: Each is a module of this package with `run(data)`.
SECTIONS = [
    "tokens",
    "details",
    "sentences",
    "segmentation",
    "language",
    "command",
    "integrations",
    "subwords",
    "normalization",
    "normalization_noise",
    "normalization_domains",
    "review",
    "tagging",
    "transliteration",
    "classic",
    "forms",
    "stats",
    "steps",
    "matrix",
    "limits",
]


def main():
    parser = argparse.ArgumentParser(description="Measure plainly beside its peers.")
    parser.add_argument("data", type=Path, help="the folder of corpora")
    parser.add_argument("sections", nargs="*", help=f"any of {', '.join(SECTIONS)}; all by default")
    options = parser.parse_args()
    if unknown := set(options.sections) - set(SECTIONS):
        parser.error(f"no such section: {', '.join(sorted(unknown))}")
    for section in options.sections or SECTIONS:
        import_module(f"benchmarks.{section}").run(options.data)


main()
