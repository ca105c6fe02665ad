"""Profiles, bootstraps, simulations and sandwiches against closed forms and brute force."""

import pickle
from functools import partial

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal
from scipy import optimize, stats

import mlecourse as mle
from mlecourse.inference.parallel import Parcel
from tests.library import known, simulated
from tests.library.simulated import DURATIONS, FAMILIES

pytestmark = pytest.mark.filterwarnings("error")
HALF_CHI2 = stats.chi2.ppf(0.95, 1) / 2
JACK, ROSE = {"pclass": 3, "age": 20, "female": 0}, {"pclass": 1, "age": 17, "female": 1}


@pytest.fixture(scope="module")
def titanic():
    data = mle.datasets.load("titanic")
    return mle.regression("minutes ~ pclass + age + female", data, "exponential").fit()


def two_means(a, b):
    """Two means, each estimated with a standard error of one."""
    return mle.Model(lambda y, m: -((y - m) ** 2) / 2, {"y": [a, b]}, {"m": [0, 0]}).fit()


def test_the_titanic_fit_is_near_the_precepts(titanic):
    assert (abs(titanic.params - [5.1838, -0.2134, -0.0059, 0.4613]) < 3 * titanic.se).all()


@pytest.mark.parametrize("family", FAMILIES)
def test_the_four_intervals_agree_in_a_large_sample(family):
    fit = simulated.model(family, simulated.table(family, n=1500)).fit()
    gap = fit.model.difference({"g": "b", "x": 0}, {"g": "a", "x": 0})
    wald = fit.interval(gap, method="wald")
    width = (wald["upper"] - wald["lower"]).to_numpy()[:, None]
    for method in ("profile", "bootstrap", "simulation"):
        table = fit.interval(gap, method=method, draws=600, seed=1)
        assert method in repr(table)
        assert_allclose((table - wald) / width, 0, atol=0.15)


def test_the_profile_of_a_difference_by_constrained_search(titanic):
    gap = titanic.model.difference(ROSE, JACK)
    root, theta = np.linalg.cholesky(titanic.cov), titanic.params.to_numpy()
    for limit in titanic.interval(gap).iloc[0, 1:]:
        best = optimize.minimize(
            lambda w: titanic.loglik - titanic.model.loglik(theta + root @ w),
            np.zeros(4),
            constraints={"type": "eq", "fun": lambda w, limit=limit: gap(theta + root @ w) - limit},
            tol=1e-10,
        )
        assert_allclose(best.fun, HALF_CHI2, atol=1e-5)
        assert_allclose(titanic.loglik - titanic.profile(gap, [limit]).loglik, HALF_CHI2, atol=1e-5)


@pytest.mark.parametrize("b", [8, 3, 2.1])
def test_the_profile_of_a_ratio_is_fiellers_interval(b):
    z2 = 2 * HALF_CHI2
    limits = two_means(5, b).interval(lambda p: p["m"][0] / p["m"][1]).iloc[0, 1:]
    assert_allclose(limits, np.sort(np.roots([b * b - z2, -10 * b, 25 - z2])), rtol=1e-5)


@pytest.mark.parametrize("b", [1.9, 1.0, 0.2])
def test_a_ratio_whose_denominator_may_be_zero(b):
    z2 = 2 * HALF_CHI2
    limits = two_means(5, b).interval(lambda p: p["m"][0] / p["m"][1]).iloc[0, 1:]
    assert_allclose(limits, [np.roots([b * b - z2, -10 * b, 25 - z2]).max(), np.inf], rtol=1e-5)


@pytest.mark.parametrize(
    "change", [np.exp, np.tanh, lambda m: np.exp(9 * m), lambda m: -(m**3), stats.norm.cdf]
)
def test_profile_limits_follow_a_change_of_scale(change):
    limits = two_means(1, 0).interval(lambda p: change(p["m"][0] + p["m"][1])).iloc[0, 1:]
    assert_allclose(
        limits, np.sort(change(1 + np.array([-2, 2]) * HALF_CHI2**0.5)), rtol=1e-4, atol=1e-6
    )


def test_a_quantity_with_a_floor():
    limits = two_means(1, 0).interval(lambda p: p["m"][0] ** 2).iloc[0, 1:]
    assert_allclose(limits, [0, (1 + np.sqrt(2 * HALF_CHI2)) ** 2], atol=1e-5)


def test_a_profile_that_levels_off_has_an_infinite_limit():
    data = {"y": [0, 1, 1, 2, 2, 3, 4, 6, 1, 5]}
    own = mle.Model(
        lambda y, mu, theta: stats.nbinom.logpmf(y, theta, theta / (theta + mu)),
        data, {"mu": 1, "theta": 1}, {"mu": (0, None), "theta": (0, None)},
    )  # fmt: skip
    for model in (mle.regression("y ~ 1", data, "negative_binomial"), own):
        fit = model.fit()
        _, lower, upper = fit.interval("theta").iloc[0]
        assert upper == np.inf
        assert_allclose(fit.loglik - model.fit(fixed={"theta": lower}).loglik, HALF_CHI2, atol=1e-5)
        assert_allclose(
            fit.interval(lambda p: 1 / p["theta"]).iloc[0, 1:], [0, 1 / lower], atol=1e-5
        )
        assert fit.interval(lambda p: np.log(p["theta"]))["upper"].item() == np.inf


def test_a_profile_reports_a_higher_peak():
    def humps(y, m):
        return np.logaddexp(-((m - y) ** 2) / 2, 1 - (m - y - 3.5) ** 2 / 2)

    model = mle.Model(humps, {"y": [0]}, {"m": -0.2})
    with pytest.raises(mle.EstimationError, match="higher peak") as raised:
        model.fit().interval()
    assert model.fit(start=raised.value.last).params["m"] > 3


def test_a_profile_stops_at_the_first_valley():
    def humps(y, m):
        return np.logaddexp(-((m - y) ** 2) / 2, -0.1 - (m - y - 6) ** 2 / 2)

    assert mle.Model(humps, {"y": [0]}, {"m": 0.2}).fit().interval()["upper"].item() < 2.1


def test_curves_and_surfaces_match_refits(titanic):
    model, ages, classes = titanic.model, [-0.02, -0.003, 0.004], [-0.3, 0.0]
    held = [model.fit(fixed={"age": age}).loglik for age in ages]
    assert_allclose(titanic.profile("age", ages).loglik, held, rtol=0, atol=1e-5)
    sliced = [model.loglik({**titanic.params, "age": age}) for age in ages]
    assert_allclose(titanic.slice("age", ages).loglik, sliced, rtol=0, atol=1e-5)
    both = [[model.fit(fixed={"age": a, "pclass": c}).loglik for c in classes] for a in ages]
    assert_allclose(
        titanic.surface("age", "pclass", (ages, classes)).loglik, both, rtol=0, atol=1e-5
    )
    with pytest.raises(ValueError, match="from 2 to 1,000"):
        titanic.surface("age", "pclass", 50_000)


def test_a_surface_of_ones_own_likelihood():
    model = known.written(known.read("nonlinear")[1])
    grid = model.fit().surface("a", "b", 5).loglik
    for a, b in zip(grid.index, grid.columns[::-1], strict=True):
        assert_allclose(grid.loc[a, b], model.fit(fixed={"a": a, "b": b}).loglik, rtol=0, atol=1e-4)


@pytest.mark.parametrize("family", FAMILIES)
def test_refits_in_a_batch_equal_refits_one_by_one(family, monkeypatch):
    fit = simulated.model(family).fit()
    together = fit.bootstrap(12, seed=1).params
    monkeypatch.setattr(fit.model.likelihood, "takes_weights", lambda theta: False)
    assert_allclose((together - fit.bootstrap(12, seed=1).params) / fit.se, 0, atol=1e-4)


@pytest.mark.parametrize(("ours", "theirs"), [("bca", "BCa"), ("percentile", "percentile")])
def test_bootstrap_limits_match_scipys(ours, theirs):
    y = np.random.default_rng(5).lognormal(0, 1, 40)
    boot = mle.regression("y ~ 1", {"y": y}, "exponential").fit().bootstrap(40_000, seed=1)
    limits = boot.interval(lambda p: np.exp(p["Intercept"]), ours).iloc[0, 1:]
    expected = stats.bootstrap([y], np.mean, n_resamples=40_000, method=theirs, rng=2)
    assert_allclose(limits, expected.confidence_interval, atol=0.1 * expected.standard_error)


def test_clusters_of_copies_undo_the_copying():
    data = simulated.table("poisson")
    once = simulated.model("poisson", data).fit().robust()
    copied = simulated.model("poisson", pd.concat([data] * 4).reset_index()).fit().robust("index")
    assert_allclose(copied.cov, once.cov, rtol=1e-6)
    for method in ("bootstrap", "simulation"):
        tables = [fit.interval(method=method, draws=200, seed=1) for fit in (once, copied)]
        assert_allclose(*tables, atol=1e-5)
    assert "wald" in repr(copied.interval())
    for refused in (
        lambda: copied.interval(method="profile"),
        copied.support_limits,
        lambda: mle.lr_test(once, once),
    ):
        with pytest.raises(ValueError, match="robust"):
            refused()


def test_the_number_of_workers_changes_nothing(titanic):
    assert_frame_equal(
        *(titanic.bootstrap(600, seed=1, workers=w).params for w in (1, 2)), check_exact=True
    )
    studies = [
        mle.coverage(titanic, "age", replications=12, seed=1, workers=w, draws=50) for w in (1, 2)
    ]
    assert_frame_equal(*studies, check_exact=True)


def test_work_arrives_aligned_through_a_relay_that_misaligns_buffers():
    """Dask's scheduler unpickles a task and pickles it again, with its arrays out of band."""
    parcel = Parcel(partial(lambda x: (x.flags.aligned, x.sum()), np.arange(1000.0)))
    for _ in range(2):
        buffers = []
        message = pickle.dumps(parcel, protocol=5, buffer_callback=buffers.append)
        parcel = pickle.loads(message, buffers=[memoryview(b" " + b.raw())[1:] for b in buffers])
    assert parcel() == (True, 499_500)


def test_coverage_matches_the_exact_rate():
    """A Wald interval for an exponential mean from five rows covers if 1/(1 ± 1.96/√5) holds it."""
    fit = mle.regression("y ~ 1", {"y": [1, 2, 3, 4, 9]}, "exponential").fit()
    study = mle.coverage(fit, lambda p: np.exp(p["Intercept"]), "wald", 800, seed=1).loc["wald"]
    exact = np.diff(stats.gamma(5, scale=1 / 5).cdf(1 / (1 + np.array([1.96, -1.96]) / 5**0.5)))
    assert abs(study["coverage"] - exact) < 4 * study["error"]
    assert study["too_low"] > 10 * study["too_high"] and study["refused"] == 0


def test_coverage_counts_refusals():
    fit = mle.regression("y ~ x", {"x": range(6), "y": [0, 0, 1, 0, 1, 1]}, "logit").fit()
    assert mle.coverage(fit, "x", ["wald"], 30, seed=1)["refused"].item() > 5


@pytest.mark.parametrize("family", DURATIONS)
def test_survival_is_the_share_of_predictions_beyond_each_time(family):
    fit, times = simulated.model(family).fit(), [0, 0.5, 2]
    curve = fit.simulate(fit.model.survival({"g": "b"}, times), seed=1).mean()
    drawn = fit.predict({"g": "b"}, 40_000, seed=2).to_numpy()
    assert_allclose(curve, (drawn[:, None] > times).mean(axis=0), atol=0.012)


def test_lists_cross_and_functions_shift(titanic):
    model, p = titanic.model, titanic.params
    table = titanic.interval(model.expected({"age": [10, 20], "pclass": [1, 3], "female": 0}))
    assert "wald" in repr(table) and table.index.names == ["age", "pclass"]
    assert_allclose(table.loc[(20, 3), "estimate"], np.exp(p @ [1, 3, 20, 0]))
    assert_allclose(model.ratio({"age": lambda age: age + 10})(p), np.exp(10 * p["age"]))
    paired = model.ratio({"age": [10, 20], "female": 1}, {"age": [10, 20], "female": 0})
    assert_allclose(paired(p), np.exp(p["female"]))
    with pytest.raises(ValueError, match="same lists"):
        model.difference({"age": [1, 2]}, {"age": [1, 2, 3]})


def test_a_quantity_from_another_model_is_refused(titanic):
    data = mle.datasets.load("titanic")
    for other in (("minutes ~ age", "exponential"), ("survived ~ pclass + age + female", "logit")):
        quantity, refits = (
            mle.regression(other[0], data, other[1]).expected(),
            titanic.bootstrap(20),
        )
        for use in (titanic.interval, titanic.simulate, refits.interval, refits.plot):
            with pytest.raises(ValueError, match="Make it again"):
                use(quantity)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"level": 95}, "such as 0.95"),
        ({"method": "boot"}, '"bootstrap"'),
        ({"quantity": "agee"}, "Did you mean `age`"),
        ({"method": "simulation", "draws": 0}, "whole number"),
        ({"method": "bootstrap", "draws": 10**9}, "whole number"),
        ({"quantity": lambda p: np.log(p["age"])}, "nan at the estimate"),
        ({"quantity": lambda p: np.log(-p["age"]), "method": "simulation"}, "undefined at"),
        ({"quantity": lambda p: float(p["age"] > 0)}, "no slope"),
    ],
)
def test_bad_requests(titanic, options, message):
    with pytest.raises(ValueError, match=message):
        titanic.interval(**options)


@pytest.mark.parametrize("seed", range(25))
def test_profiles_of_a_bumpy_likelihood_against_a_grid(seed):
    rng = np.random.default_rng(seed)
    y = rng.normal(rng.choice([-2, 2], 5), 0.4)
    model = mle.Model(lambda y, c: -np.log1p((y - c) ** 2), {"y": y}, {"c": -2.0})
    fit, grid = model.fit(), np.linspace(-10, 10, 40_001)
    drops = fit.loglik + np.log1p((y[:, None] - grid) ** 2).sum(axis=0)
    outside, estimate = grid[drops > HALF_CHI2], fit.params["c"]
    lower, upper = outside[outside < estimate].max(), outside[outside > estimate].min()
    if drops[(lower < grid) & (grid < upper)].min() < -1e-3:
        with pytest.raises(mle.EstimationError, match="higher peak"):
            fit.interval()
    else:
        assert_allclose(fit.interval().iloc[0, 1:], [lower, upper], atol=1e-3)
