"""Bootstraps, profiles, simulation, annealing and importing."""

import subprocess
import sys
from collections.abc import Callable, Iterator

import numpy as np
import statsmodels.api as sm
from iminuit import Minuit
from scipy import special

import mlecourse as mle
from benchmarks.regressions import model, simulate
from benchmarks.timing import Job

LEVEL = 0.95


def arrays(rows: int, columns: int) -> tuple[mle.Fit, np.ndarray, np.ndarray]:
    formula, data = simulate("logit", rows, columns)
    x = sm.add_constant(data.drop(columns="y").to_numpy())
    return model("logit", formula, data).fit(), x, data["y"].to_numpy(float)


def bootstrap(draws: int, rows: int, target: float) -> Job:
    fit, x, y = arrays(rows, 3)
    start = fit.params.to_numpy()

    def loop() -> np.ndarray:
        rng = np.random.default_rng(1)
        samples = (rng.integers(rows, size=rows) for _ in range(draws))
        return np.std([sm.Logit(y[i], x[i]).fit(start, disp=0).params for i in samples], axis=0)

    name = f"Bootstrap, {draws:,} refits of {rows:,} rows"
    return Job(
        name,
        target,
        lambda: fit.bootstrap(draws, seed=1).se,
        {"statsmodels loop": loop},
        5 / draws**0.5,
    )


def minuit(cost: Callable[..., float], start: np.ndarray, **options: object) -> Minuit:
    found = Minuit(cost, start, **options)
    found.errordef = Minuit.LIKELIHOOD
    return found


def minos(found: Minuit) -> list[list[float]]:
    errors = found.minos(cl=LEVEL).merrors.values()
    return [
        [value + e.lower, value + e.upper] for value, e in zip(found.values, errors, strict=True)
    ]


def profile() -> Job:
    fit, x, y = arrays(750, 9)

    def cost(b: np.ndarray) -> float:
        eta = x @ b
        return np.logaddexp(0, eta).sum() - y @ eta

    found = (
        minuit(cost, np.zeros(10), grad=lambda b: (special.expit(x @ b) - y) @ x).migrad().hesse()
    )
    peers = {"MINOS": lambda: np.diff(minos(found))}
    return Job(
        "Profile limits of 10 coefficients",
        4,
        lambda: np.diff(fit.interval().to_numpy()[:, 1:]),
        peers,
        1e-2,
    )


def first_difference() -> Job:
    fit, x, _ = arrays(2000, 3)

    def obvious() -> float:
        draws = np.random.default_rng(1).multivariate_normal(fit.params, fit.cov, 5000)
        high, low = x.copy(), x.copy()
        high[:, 1], low[:, 1] = 1, 0
        return (special.expit(high @ draws.T) - special.expit(low @ draws.T)).mean(axis=0).std()

    def ours() -> float:
        return fit.simulate(fit.model.difference({"x0": 1}, {"x0": 0}), seed=1).std()

    return Job("5,000 draws of a difference over 2,000 rows", 2, ours, {"NumPy": obvious}, 0.06)


def annealing() -> Job:
    _, x, y = arrays(100, 5)

    def loglik(b: np.ndarray) -> float:
        eta = x @ b
        return y @ eta - np.logaddexp(0, eta).sum()

    def ours() -> int:
        options = {"bounds": [(-5, 5)] * 6, "max_evaluations": 30_000, "seed": 1}
        return mle.optimize.anneal(loglik, np.zeros(6), **options).evaluations

    points = list(np.random.default_rng(1).normal(0, 0.5, (ours(), 6)))
    return Job(
        "Annealing, 30,000 evaluations",
        0.7,
        ours,
        {"a bare loop": lambda: len([loglik(b) for b in points])},
    )


def jobs() -> Iterator[Job]:
    yield from (bootstrap(2000, 750, 15), bootstrap(500, 20_000, 4), profile())
    yield from (first_difference(), annealing())


def importing() -> Iterator[Job]:
    def run(module: str) -> Callable[[], int]:
        return lambda: (
            subprocess.run([sys.executable, "-c", f"import {module}"], check=True).returncode
        )

    yield Job("Import", 2, run("mlecourse"), {"statsmodels.api": run("statsmodels.api")})
