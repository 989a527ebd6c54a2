import re
from pathlib import Path

import pytest

PAGE = (Path(__file__).parents[2] / "docs/integrations.md").read_text(encoding="utf-8")
EXAMPLES = dict(re.findall(r"^## ([^\n]+)\n(?:(?!^## ).)*?```python\n(.*?)```", PAGE, re.M | re.S))


@pytest.mark.parametrize(
    "heading", ["pandas", "Polars", "Hugging Face `datasets`", "scikit-learn", "spaCy"]
)
def test_the_example_runs(heading):
    """Spark's example runs in the test that has a cluster."""
    exec(EXAMPLES[heading], {})
