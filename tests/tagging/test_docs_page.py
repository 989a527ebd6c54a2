import ast
import re
from pathlib import Path

PAGE = (Path(__file__).parents[2] / "docs/code-mixing.md").read_text(encoding="utf-8")


def test_the_examples_give_what_they_say():
    names = {}
    for block in re.findall(r"```python\n(.*?)```", PAGE, re.S):
        for line in block.splitlines():
            code, _, shown = line.partition("  # ")
            if shown:
                assert eval(code, names) == ast.literal_eval(shown)
            else:
                exec(code, names)
