"""A long table starts from a sample of its rows, which must never decide the answer."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import mlecourse as mle

START, BOUNDS = {"a": 0, "b": 0, "sd": 1}, {"sd": (0, None)}


def line(y, x, a, b, sd):
    return -np.log(sd) - 0.5 * ((y - a - b * x) / sd) ** 2


def assert_least_squares(fit, y, x):
    design = np.column_stack([np.ones(len(y)), x])
    beta, (squares,), *_ = np.linalg.lstsq(design, y)
    sd = np.sqrt(squares / len(y))
    se = sd * np.sqrt([*np.linalg.inv(design.T @ design).diagonal(), 0.5 / len(y)])
    assert_allclose((fit.params - [*beta, sd]) / se, 0, atol=1e-6)
    assert_allclose(fit.se, se, rtol=1e-5)


@pytest.mark.parametrize("n", [3_000, 50_000])
@pytest.mark.parametrize("kind", ["plain", "rare", "sorted", "outlier"])
def test_a_line_is_least_squares(n, kind):
    rng = np.random.default_rng(n)
    x = 1.0 * (np.arange(n) == 1) if kind == "rare" else rng.normal(size=n)
    y = 3 + 2 * x + rng.normal(size=n) + 1e4 * (kind == "outlier") * (np.arange(n) == 1)
    order = y.argsort() if kind == "sorted" else slice(None)
    assert_least_squares(mle.Model(line, {"y": y[order], "x": x[order]}, START, BOUNDS).fit(), y, x)


@pytest.mark.parametrize("n", [200, 10_000])
@pytest.mark.parametrize("kind", ["looks up rows", "ignores the table", "half ignores it"])
def test_a_function_that_needs_the_whole_table(n, kind):
    rng = np.random.default_rng(n)
    x, neighbour = rng.normal(size=n), rng.permutation(n)
    outcome = 1 + x[neighbour] + rng.normal(size=n)
    logpdf = {
        "looks up rows": lambda y, x, neighbour, a, b, sd: line(y, x[neighbour], a, b, sd),
        "ignores the table": lambda a, b, sd: line(outcome, x[neighbour], a, b, sd),
        "half ignores it": lambda y, a, b, sd: line(y, x[neighbour], a, b, sd),
    }[kind]
    model = mle.Model(logpdf, {"y": outcome, "x": x, "neighbour": neighbour}, START, BOUNDS)
    assert_least_squares(model.fit(), outcome, x[neighbour])
    with pytest.raises(ValueError, match="resampled"):
        model.fit().bootstrap(20)


def test_a_function_that_only_knows_how_many_rows_there_are_is_resampled():
    rng = np.random.default_rng(6)
    data = {"x": rng.normal(size=50), "y": rng.normal(size=50)}

    def padded(y, x, a, b, sd):
        return np.zeros(50) + line(y, x, a, b, sd)

    found, expected = (mle.Model(f, data, START, BOUNDS).fit() for f in (padded, line))
    assert_allclose(
        found.bootstrap(20, seed=1).params, expected.bootstrap(20, seed=1).params, atol=1e-5
    )


def test_a_start_on_a_narrow_peak_stays_there():
    rng = np.random.default_rng(5)
    t = rng.uniform(0, 100, 8_000)
    y = 0.1 * np.sin(2 * t) + 0.1 * np.sin(2.3 * t) + rng.normal(size=len(t))

    def wave(y, t, size, rate):
        return -0.5 * (y - size * np.sin(rate * t)) ** 2

    for rate in (2.0, 2.3):
        fit = mle.Model(wave, {"y": y, "t": t}, {"size": 0.1, "rate": rate + 0.01}).fit()
        assert abs(fit.params["rate"] - rate) < 0.01
