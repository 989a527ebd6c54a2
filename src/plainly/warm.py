"""Compiles every kernel ahead of its first use."""

import plainly


def warmup() -> None:
    """Compile all kernels into the cache and load the models, for images and servers."""
    sample = ["Well-known words r goooood, arent they?", "Wo bist du? 😀"]
    plainly.tokenize(sample)
    plainly.analyze(sample).to_arrow()
