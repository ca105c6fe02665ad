"""What must not change a result, and derivatives against their definitions."""

import formulaic
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, reject, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.optimize import approx_fprime

from mlecourse.families import FAMILIES as KNOWN
from tests.library import simulated
from tests.library.simulated import FAMILIES

every_family = pytest.mark.parametrize("family", FAMILIES)
quick = settings(max_examples=4, derandomize=True, deadline=None, database=None)
seeds = st.integers(0, 10**6)


def results(fit, x=1.0):
    """Everything that the units of `x`, the order of rows, or weights should leave alone."""
    gap = fit.model.difference({"x": x}, {"x": 0})
    tables = [
        fit.interval(gap, method=m, draws=50, seed=1) for m in ("wald", "profile", "simulation")
    ]
    tables.append(fit.robust().interval(gap))
    return np.append(pd.concat(tables), [fit.loglik, fit.bic])


def test_every_family_is_covered():
    assert set(FAMILIES) == set(KNOWN)


@every_family
@quick
@given(seed=seeds, power=st.integers(-9, 9))
def test_rescaling_a_covariate(family, seed, power):
    data, unit = simulated.table(family, seed=seed), 10.0**power
    fit = simulated.model(family, data).fit()
    scaled = simulated.model(family, data.assign(x=data["x"] * unit)).fit()
    factor = np.where(fit.params.index.str.endswith("x"), unit, 1.0)
    assert_allclose(scaled.params * factor, fit.params, rtol=1e-7, atol=1e-9)
    assert_allclose(results(scaled, unit), results(fit), rtol=1e-5, atol=1e-7)


@every_family
@quick
@given(seed=seeds)
def test_shuffling_rows(family, seed):
    data = simulated.table(family, seed=seed)
    fit, shuffled = (
        simulated.model(family, d).fit() for d in (data, data.sample(frac=1, random_state=seed))
    )
    assert_allclose(results(shuffled), results(fit), rtol=1e-5, atol=1e-7)
    assert_allclose(shuffled.fitted.sort_index(), fit.fitted)


@every_family
@quick
@given(seed=seeds)
def test_weights_stand_for_repeated_rows(family, seed):
    rng = np.random.default_rng(seed)
    data = simulated.table(family, seed=seed).assign(
        w=rng.integers(0, 4, 300), school=np.arange(300) // 10
    )
    formula = "y ~ center(x) + g"
    weighted = simulated.model(family, data, formula, weights="w").fit()
    repeated = simulated.model(family, data.loc[data.index.repeat(data["w"])], formula).fit()
    for result in (
        results,
        lambda fit: fit.robust("school").cov,
        lambda fit: fit.bootstrap(40, seed=1).interval(level=0.5),
        lambda fit: fit.bootstrap(20, cluster="school", seed=1).interval(level=0.5),
        lambda fit: fit.bootstrap(2, kind="parametric", seed=1).params,
        lambda fit: fit.predict({"g": "a"}, draws=20, seed=1),
    ):
        assert_allclose(result(weighted), result(repeated), rtol=1e-5, atol=1e-6)


def test_fractional_weights_are_refused():
    with pytest.raises(ValueError, match="`w` must hold whole numbers"):
        simulated.model("normal", simulated.table("normal").assign(w=0.5), weights="w")


@every_family
@quick
@given(seed=seeds)
def test_derivatives_match_differences(family, seed):
    options = {"zero_formula": "x"} if family == "zero_inflated_poisson" else {}
    model = simulated.model(family, simulated.table(family, n=1000, seed=seed), **options)
    theta = model.fit().params.to_numpy()
    theta = theta * np.random.default_rng(seed).uniform(0.7, 1.3, len(theta))

    def central(function):
        return (approx_fprime(theta, function, 1e-5) + approx_fprime(theta, function, -1e-5)) / 2

    assert_allclose(model.score(theta), central(model.loglik), rtol=1e-6, atol=1e-5)
    assert_allclose(
        model.hessian(theta), central(lambda t: model.score(t).to_numpy()), rtol=1e-6, atol=1e-5
    )


@every_family
def test_a_familys_draws_have_its_mean_and_its_likelihood(family):
    fit = simulated.model(family, simulated.table(family, n=2000)).fit()
    refits = fit.bootstrap(60, kind="parametric", seed=1)
    assert_allclose((refits.params.mean() - fit.params) / fit.se, 0, atol=0.6)  # 4.6 errors
    assert_allclose(refits.se / fit.se, 1, atol=0.4)

    at = {"x": 0.5}
    expected, drawn = (
        fit.simulate(fit.model.expected(at), seed=1).mean(),
        fit.predict(at, 40_000, seed=2),
    )
    drawn = (
        pd.get_dummies(drawn, dtype=float)
        if np.ndim(expected)
        else drawn / (6 if family == "binomial" else 1)
    )
    assert_allclose((drawn.mean() - expected) / drawn.sem(), 0, atol=4.5)


FACTORS = [
    *["x", "`a b`", "flag", "g", "k", "words", "C(g)", "C(k)", "C(count)", "C(flag)", "C(half)"],
    *["I(x**2)", "log(count)", "np.sqrt(`a b`)", "I(g == 'a')", "{count // 2}", "center(x)", "2"],
]


@settings(max_examples=300, deadline=None, derandomize=True, database=None)
@given(
    st.sampled_from(["0", "1"]),
    st.lists(st.lists(st.sampled_from(FACTORS), min_size=1, max_size=3), min_size=1, max_size=4),
    st.sampled_from([":", "*"]),
)
def test_columns_are_formulaics_for_the_fitted_rows_and_for_others(intercept, terms, operator):
    rows = np.arange(300)
    data = simulated.table("normal").assign(
        **{"a b": rows, "flag": rows % 2 == 0, "count": 12 - rows % 4, "half": rows % 3 / 2},
        k=pd.Categorical(rows % 3, [2, 0, 1], ordered=True),
        words=pd.Series(np.where(rows % 5, "yes", "no"), dtype=object),
    )
    right = " + ".join([intercept, *(operator.join(term) for term in terms)])
    try:
        expected = formulaic.model_matrix(right, data)
    except formulaic.errors.FormulaicError:
        reject()
    design = simulated.model("normal", data, f"y ~ {right}").likelihood.designs["formula"]
    assert design.names == list(expected.columns)
    assert_allclose(design.matrix.dense().T, expected.astype(float))
    others = design.table.frame.drop(columns="y").iloc[[7]]
    assert_allclose(design.at(others).dense().T, expected.astype(float).iloc[[7]])
