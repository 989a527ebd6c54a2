"""Runs the manual's examples. A comment that is a Python literal states the value before it."""

import ast
import csv
import gzip
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import plainly

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
POSTS = (ROOT / "tests/corpus/sample_posts.txt").read_text(encoding="utf-8").splitlines()
#: These need a download, or the cluster that Spark's own test starts.
ELSEWHERE = ("gpt2/tokenizer.json", "plainly.spark")
PAIRS = "c\tsee\nu\tyou\ntmrw\ttomorrow\n\nsee\tsee\nyou\tyou\nsoon\tsoon\n\n" * 10


def blocks(page, language):
    found = re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)
    return [block for block in found if not any(name in block for name in ELSEWHERE)]


def commands(page):
    lines = "".join(blocks(page, "sh")).splitlines()
    return [line for line in lines if re.match(r"(cat \S+ \| )?plainly ", line)]


@pytest.fixture(autouse=True)
def _sample_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("posts.txt").write_text("\n".join(POSTS), encoding="utf-8")
    for name in ("tweets.csv", "posts.csv"):
        with open(name, "w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([["id", "text"], *enumerate(POSTS)])
    Path("glossary.csv").write_text("written,standard,lang\nkgp,Kharagpur,\n")
    Path("words.txt").write_text("tmrw\n")
    Path("2024").mkdir()
    Path("2024/a.jsonl.gz").write_bytes(gzip.compress(json.dumps({"post": {"text": "u"}}).encode()))
    for name in ("pairs.norm", "test.norm"):
        Path(name).write_text(PAIRS)
    Path("tweets.toml").write_text(blocks(ROOT / "docs/pipelines.md", "toml")[0])


def stated_value(statement, lines):
    """In the comment after a statement, or on the next line."""
    rest = lines[statement.end_lineno - 1].encode()[statement.end_col_offset :].decode().strip()
    comment = rest or "".join(lines[statement.end_lineno :][:1])
    try:
        return [ast.literal_eval(comment[1:].strip())] if comment.startswith("#") else []
    except (SyntaxError, ValueError):  # prose
        return []


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "python")], ids=lambda p: p.name)
def test_python_examples_give_what_they_say(page):
    names = {
        "plainly": plainly,
        "posts": POSTS,
        "texts": POSTS,
        "text": POSTS[0],
        "frame": pd.DataFrame({"text": POSTS}),
        "words": ["kshipra", "kshatriya", "prakrata", "window", "though", "weather"],
        "labels": ["sa"] * 3 + ["en"] * 3,
        "standard_words": {"see", "you", "the"},
    }
    for block in blocks(page, "python"):
        for statement in ast.parse(block).body:
            code = ast.unparse(statement)
            stated = isinstance(statement, ast.Expr) and stated_value(statement, block.splitlines())
            if stated:
                value = eval(code, names)
                assert [value.tolist() if hasattr(value, "tolist") else value] == stated, code
            else:
                exec(code, names)


@pytest.mark.parametrize("page", [p for p in PAGES if commands(p)], ids=lambda p: p.name)
def test_commands_succeed(page):
    script = ["set -e -o pipefail", 'plainly() { "$PYTHON" -m plainly "$@"; }', *commands(page)]
    done = subprocess.run(
        ["bash", "-c", "\n".join(script)],
        env=os.environ | {"PYTHON": sys.executable},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        path = page.parent / (target or page.name)
        assert path.exists(), target
        headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.M) if anchor else []
        slugs = [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]
        assert anchor in [*slugs, ""], f"{target}#{anchor}"
