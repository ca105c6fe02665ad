"""Large tables keep their factors as codes and are whitened by a mix. The answers are the same."""

import formulaic
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import mlecourse as mle
from mlecourse.regressions import stacking, whitening
from mlecourse.regressions.products import gram
from tests.library import simulated

ROWS = 8_001  # one more than a block


def table(family, rows=ROWS):
    rng = np.random.default_rng(1)
    return simulated.table(family, rows).assign(
        site=rng.choice([f"s{j:02}" for j in range(14)], rows),
        month=rng.integers(1, 16, rows),
        year=rng.integers(1990, 2020, rows),
        times=rng.integers(1, 4, rows),
    )


def dense(monkeypatch):
    monkeypatch.setattr(stacking, "CODED_CELLS", np.inf)
    monkeypatch.setattr(whitening, "LARGE", np.inf)


def is_coded(fit):
    return bool(fit.uncertainty.peak.surface.chain.predictors[0].matrix.factors)


@pytest.mark.parametrize(
    "right",
    [
        "x + site",
        "0 + site + x",
        "site + C(month)",
        "C(site, Treatment('s05')) + x",
        "C(site, Sum) + C(month, Poly)",
        "site * x",
        "x:site",
        "g * site",
        "C(month):site",
        "2:site + poly(x, 2):C(month):g",
        "C(year // 2)",
    ],
)
def test_coded_columns_are_formulaics(right):
    data = table("normal")
    design = simulated.model("normal", data, f"y ~ {right}").likelihood.designs["formula"]
    expected = formulaic.model_matrix(right, data)
    assert design.matrix.factors
    assert design.names == list(expected.columns)
    columns = expected.to_numpy(float)
    assert_allclose(design.matrix.dense().T, columns, atol=1e-14)
    assert_allclose(gram(design.matrix), columns.T @ columns, atol=1e-8)
    # New rows that lack some levels, and hold the others in another order.
    rows = np.tile(np.flatnonzero(data["site"] != "s03")[::-1], 2)
    assert_allclose(design.at(design.table.frame.iloc[rows]).dense().T, columns[rows], atol=1e-12)


def test_a_poisson_factor_gives_each_levels_mean():
    rng = np.random.default_rng(2)
    data = pd.DataFrame({"site": rng.integers(300, size=60_000)})
    data["y"] = rng.poisson(2 + np.sin(data["site"]))
    fit = mle.regression("y ~ 0 + C(site)", data, "poisson").fit()
    assert is_coded(fit)
    assert_allclose(np.exp(fit.params), data.groupby("site")["y"].mean(), rtol=1e-9)
    assert_allclose(fit.se, data.groupby("site")["y"].sum() ** -0.5, rtol=1e-5)


@pytest.mark.parametrize("family", simulated.FAMILIES)
@pytest.mark.parametrize(
    "right", ["x * site + C(month)", "x + site + year + I(year**2)"], ids=["mixed", "rewritten"]
)
def test_every_family_fits_as_it_would_with_dummies(family, right, monkeypatch):
    data = table(family)
    options = {"zero_formula": "x + C(month)"} if family == "zero_inflated_poisson" else {}
    coded = simulated.model(family, data, f"y ~ {right}", **options).fit()
    dense(monkeypatch)
    expected = simulated.model(family, data, f"y ~ {right}", **options).fit()
    assert is_coded(coded)
    assert not is_coded(expected)
    assert_allclose(coded.loglik, expected.loglik, rtol=1e-12)
    assert_allclose((coded.params - expected.params) / expected.se, 0, atol=1e-6)
    assert_allclose(coded.se, expected.se, rtol=1e-5)


@pytest.mark.parametrize("family", ["weibull", "ordered_logit"])
@pytest.mark.parametrize("options", [{}, {"weights": "times"}], ids=["plain", "weighted"])
def test_inference_is_as_it_would_be_with_dummies(family, options, monkeypatch):
    data = table(family)

    def results():
        model = simulated.model(family, data, "y ~ x + site", **options)
        fit, held = model.fit(), model.fit(fixed={"site[T.s04]": 0.1, "x": 0.4})
        gap = model.difference({"site": "s02"}, {"site": "s00"})
        smaller = simulated.model(family, data, "y ~ x", **options).fit()
        return [
            held.params,
            fit.interval(["x", "site[T.s07]"]),
            fit.interval(gap, method="wald"),
            fit.robust("month").se,
            fit.bootstrap(20, seed=1).params,
            fit.simulate(gap, 5, seed=1),
            fit.predict({"x": 0}, 20, seed=1),
            fit.fitted,
            model.hessian(held.params),
            mle.lr_test(smaller, fit).p_value,
        ]

    coded = results()
    dense(monkeypatch)
    for found, expected in zip(coded, results(), strict=True):
        assert_allclose(found, expected, rtol=1e-5, atol=1e-7)


@pytest.mark.parametrize("mean", [2, 1e6])
@pytest.mark.parametrize("level", ["s00", "s09"])
def test_a_level_with_no_counts_is_separation(level, mean):
    data = table("poisson", 40_000)
    data["y"] = np.random.default_rng(3).poisson(mean * (data["site"] != level))
    with pytest.raises(mle.EstimationError, match=f"site = {level}") as caught:
        mle.regression("y ~ x + year + site", data, "poisson").fit()
    assert caught.value.problem == "separation"
    assert "site[T.s09]" in caught.value.parameters
    assert "x" not in caught.value.parameters


def test_a_covariate_that_the_factor_determines_is_named():
    data = table("logit").assign(coastal=lambda d: 1.0 * d["site"].isin(["s02", "s03"]))
    with pytest.raises(mle.EstimationError, match="collinear") as caught:
        mle.regression("y ~ x + coastal + site", data, "logit").fit()
    assert list(caught.value.parameters) == ["coastal", "site[T.s02]", "site[T.s03]"]


@pytest.mark.parametrize("right", ["site + log(times - 1)", "site:log(times - 1)"])
def test_an_undefined_column_is_named(right):
    with pytest.raises(ValueError, match=r"log\(times - 1\)` is (-inf|nan) in"):
        mle.regression(f"y ~ x + {right}", table("logit"), "logit")


def test_factors_that_are_not_nested_cannot_be_tested():
    data = table("logit")
    small, large = (
        mle.regression(f, data, "logit").fit() for f in ("y ~ site", "y ~ x + C(month)")
    )
    with pytest.raises(ValueError, match="not a special case"):
        mle.lr_test(small, large)


@pytest.mark.parametrize("family", ["negative_binomial", "ordered_probit"])
def test_an_optimizer_given_the_gradient_reaches_the_peak(family):
    model = simulated.model(family, table(family), "y ~ x + site", weights="times")
    assert_allclose(model.fit("bfgs").search.value, model.fit().loglik, rtol=0, atol=1e-4)


@pytest.mark.parametrize("seed", range(12))
def test_many_huge_counts_converge_though_their_sum_is_rough(seed):
    rng = np.random.default_rng(seed)
    x, site = rng.normal(size=6_000), rng.integers(12, size=6_000)
    data = {"x": x, "site": site, "y": rng.poisson(1e9 * np.exp(x / 2))}
    fit = mle.regression("y ~ x + C(site)", data, "poisson").fit()
    assert abs(fit.params["x"] - 0.5) < 5 * fit.se["x"] < 1e-5


@pytest.mark.parametrize("right", ["x", "x + site"])
def test_a_nearly_exact_line_far_from_zero(right):
    data = table("normal", 60_000)
    data["y"] = 3 * data["x"] + 1e-6 * np.random.default_rng(4).normal(size=len(data))
    fit = mle.regression(f"y ~ {right}", data.assign(x=data["x"] + 900), "normal").fit()
    assert abs(fit.params["x"] - 3) < 5 * fit.se["x"] < 1e-7
