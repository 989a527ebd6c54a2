import numpy as np
import pytest

from plainly.corpus.laws import fit_heaps, fit_zipf_mandelbrot, log_spaced


@pytest.mark.parametrize(("alpha", "beta"), [(1.0, 2.7), (1.3, 10.0), (0.8, 0.0), (1.1, -0.5)])
def test_zipf_mandelbrot_is_recovered_from_a_sample_of_it(alpha, beta):
    weights = (np.arange(1, 200_001) + beta) ** -alpha
    counts = np.random.default_rng(0).multinomial(2_000_000, weights / weights.sum())
    fit = fit_zipf_mandelbrot(np.sort(counts[counts > 0])[::-1])
    assert fit.alpha == pytest.approx(alpha, abs=0.03)
    assert fit.beta + 1 == pytest.approx(beta + 1, rel=0.15)
    assert fit.count_at(100) == pytest.approx(2_000_000 * weights[99] / weights.sum(), rel=0.05)


@pytest.mark.parametrize(("k", "beta"), [(10, 0.75), (44, 0.49), (100, 0.4)])
def test_heaps_is_recovered_though_a_corpus_starts_below_it(k, beta):
    words = log_spaced(1, 20_000_000)
    fit = fit_heaps(words, np.minimum(words, np.round(k * words**beta)))
    assert (fit.k, fit.beta) == pytest.approx((k, beta), rel=0.01)


def test_too_little_text_gives_no_fit():
    assert fit_heaps(np.arange(1, 50), np.arange(1, 50)) is None
    assert fit_zipf_mandelbrot(np.array([900, 400, 30])) is None
    assert fit_zipf_mandelbrot(np.ones(5000, int)) is None


def test_flat_counts_fit_a_flat_line():
    assert fit_zipf_mandelbrot(np.full(50, 20))[:4] == pytest.approx((0, 0, 20, 1))
    assert fit_heaps(np.arange(1, 500), np.ones(499)) == (1, 0, 1)
