"""From a formula to estimates and standard errors, as each package's users would call it."""

from collections.abc import Iterator

import glum
import lifelines
import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf
from statsmodels.miscmodels.ordinal_model import OrderedModel

import mlecourse as mle
from benchmarks.timing import Call, Job
from tests.library.simulated import DURATIONS, FAMILIES, outcome


def simulate(family: str, rows: int, columns: int, levels: int = 0) -> tuple[str, pd.DataFrame]:
    """A formula with `columns` numeric covariates, a factor if it has `levels`, and their table."""
    rng = np.random.default_rng(rows + columns)
    x = rng.standard_normal((rows, columns))
    data = pd.DataFrame(x, columns=[f"x{j}" for j in range(columns)])
    eta = 0.2 + x @ rng.uniform(-1, 1, columns) / np.sqrt(columns)
    if levels:
        codes = rng.integers(levels, size=rows)
        data["g"], eta = (
            np.array([f"g{j:03}" for j in range(levels)])[codes],
            eta + np.sin(codes) / 4,
        )
    formula = "y ~ " + " + ".join(data.columns)
    data["y"] = outcome(family, eta, rng)
    if family in DURATIONS:
        data["event"], data["y"] = 1 * (data["y"] < 4), np.minimum(data["y"], 4)
    if family == "binomial":
        data["trials"], data["failures"] = 6, 6 - data["y"]
    return formula, data


def model(family: str, formula: str, data: pd.DataFrame) -> mle.Model:
    return mle.regression(formula, data, family, **{k: k for k in ("event", "trials") if k in data})


def peers(family: str, formula: str, data: pd.DataFrame) -> dict[str, Call]:
    """Each returns the size of the coefficient of `x0`, after working out standard errors."""
    right = formula.removeprefix("y ~ ")

    def slope(result: object) -> float:
        estimates, _ = result.params, result.bse
        return abs(np.ravel(estimates["x0"] if estimates.ndim == 1 else estimates.loc["x0"])[0])

    def glm(kind: sm.families.Family, left: str = "y") -> Call:
        return lambda: slope(smf.glm(f"{left} ~ {right}", data, family=kind).fit())

    def discrete(maker: Call, **options: object) -> Call:
        return lambda: slope(maker(formula, data).fit(disp=0, **options))

    def by_glum(kind: str, **options: object) -> Call:
        def call() -> float:
            fitter = glum.GeneralizedLinearRegressor(
                family=kind, formula=formula, drop_first=True, **options
            )
            fitter.fit(data, store_covariance_matrix=True)
            return abs(fitter.coef_[fitter.feature_names_.index("x0")])

        return call

    def by_lifelines(fitter: type) -> Call:
        return lambda: abs(
            fitter().fit(data, "y", "event", formula=right).params_.xs("x0", level=1).iloc[0]
        )

    def as_poisson() -> float:  # the usual way to fit censored exponential times
        return slope(smf.poisson(f"event ~ {right}", data, exposure=data["y"]).fit(disp=0))

    def ordered(link: str) -> Call:
        return lambda: slope(
            OrderedModel.from_formula(formula, data, distr=link).fit(method="bfgs", disp=0)
        )

    return {
        "normal": {
            "statsmodels": lambda: slope(smf.ols(formula, data).fit()),
            "glum": by_glum("normal"),
        },
        "gamma": {
            "statsmodels": glm(sm.families.Gamma(sm.families.links.Log())),
            "glum": by_glum("gamma"),
        },
        "exponential": {"statsmodels": as_poisson},
        "weibull": {"lifelines": by_lifelines(lifelines.WeibullAFTFitter)},
        "lognormal": {"lifelines": by_lifelines(lifelines.LogNormalAFTFitter)},
        "logit": {"statsmodels": discrete(smf.logit), "glum": by_glum("binomial")},
        "probit": {"statsmodels": discrete(smf.probit)},
        "binomial": {"statsmodels": glm(sm.families.Binomial(), "y + failures")},
        "poisson": {"statsmodels": discrete(smf.poisson), "glum": by_glum("poisson")},
        "negative_binomial": {"statsmodels": discrete(smf.negativebinomial, maxiter=200)},
        "zero_inflated_poisson": {
            "statsmodels": discrete(sm.ZeroInflatedPoisson.from_formula, maxiter=200)
        },
        "ordered_logit": {"statsmodels": ordered("logit")},
        "ordered_probit": {"statsmodels": ordered("probit")},
        "multinomial_logit": {"statsmodels": discrete(smf.mnlogit)},
    }[family]


def job(family: str, rows: int, columns: int, target: float, levels: int = 0) -> Job:
    name = f"{family}, {rows:,} × {columns + 1}" + (
        f" and a factor of {levels:,}" if levels else ""
    )
    found = fitting(name, target, family, *simulate(family, rows, columns, levels))
    if levels > 200:  # statsmodels would take minutes, and gigabytes
        del found.peers["statsmodels"]
    return found


def with_terms(family: str, rows: int, terms: str) -> Job:
    """`g` and `k` are text with 40 levels and 3, and `h` is a whole number with 25."""
    data = simulate(family, rows, 2, levels=40)[1]
    rng = np.random.default_rng(rows)
    data["h"], data["year"] = rng.integers(25, size=rows), rng.integers(1990, 2020, rows)
    data["k"] = rng.choice(["north", "south", "west"], rows)
    return fitting(f"{family}, {rows:,} rows, `{terms}`", 2, family, f"y ~ x0 + {terms}", data)


def fitting(name: str, target: float, family: str, formula: str, data: pd.DataFrame) -> Job:
    def ours() -> float:
        fit = model(family, formula, data).fit()
        estimates, _ = fit.params, fit.se
        return abs(estimates["1:x0" if family == "multinomial_logit" else "x0"])

    # Several peers stop early at their defaults, so they are held to three digits.
    return Job(name, target, ours, peers(family, formula, data), tolerance=3e-3)


def small() -> Iterator[Job]:
    return (job(family, 750, 3, 2) for family in FAMILIES)


def large() -> Iterator[Job]:
    yield from (job(family, 1_000_000, 9, 2.5) for family in ("logit", "probit", "poisson"))
    yield from (
        job(family, 200_000, 9, 5)
        for family in ("negative_binomial", "weibull", "ordered_logit", "ordered_probit")
    )
    yield job("logit", 10_000, 187, 3)


def other_shapes() -> Iterator[Job]:
    yield from (job(family, 20_000, 4, 2, levels=12) for family in FAMILIES)
    yield from (
        job("poisson", 60, 1, 2),
        job("logit", 750, 1, 2, levels=3),
        job("normal", 300_000, 30, 2),
        job("poisson", 100_000, 2, 2, levels=200),
        job("poisson", 100_000, 2, 2, levels=1_000),
        with_terms("logit", 750, "C(k)"),
        with_terms("negative_binomial", 750, "I(x0**2) + np.log(year)"),
        with_terms("poisson", 750, "k * x1"),
        with_terms("logit", 50_000, "C(g) + C(h)"),
        with_terms("gamma", 30_000, "g * x1"),
        with_terms("poisson", 80_000, "g + year + np.log(year):x1"),
        with_terms("normal", 2_000, "center(x1) + C(h)"),
    )
