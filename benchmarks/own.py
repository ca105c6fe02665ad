"""Likelihoods of one's own, without derivatives, beside iminuit."""

from collections.abc import Callable, Iterator

import numpy as np
from iminuit import Minuit
from scipy import special, stats

import mlecourse as mle
from benchmarks.inference import minos, minuit
from benchmarks.timing import Job

START = {"a": 2.0, "b": 0.5, "c": 0.5, "d": 0.0, "e": 0.0, "sd": 1.0}


def spread(y, x, z, w, a, b, c, d, e, sd):
    """A line whose scatter changes with one covariate."""
    scale = sd * np.exp(e * w)
    return -np.log(scale) - 0.5 * ((y - a - b * x - c * z - d * w) / scale) ** 2


def growth(y, x, z, w, a, b, c, d, e, sd):
    """A saturating curve, whose first three parameters form a long, bent ridge."""
    mean = a * x**b / (c + x) + d * z + e * w
    return -np.log(sd) - 0.5 * ((y - mean) / sd) ** 2


def own(
    rows: int, logpdf: Callable[..., np.ndarray] = growth
) -> tuple[Callable[[], mle.Fit], Callable[..., Minuit]]:
    """Our way to fit it, and iminuit's, which takes the rows to use and a start."""
    rng = np.random.default_rng(rows)
    data = {
        "x": rng.lognormal(0, 1.2, rows),
        "z": rng.normal(size=rows),
        "w": rng.normal(size=rows),
    }
    data["y"] = 3 * data["x"] ** 0.8 / (1 + data["x"]) + 0.3 * data["z"] + rng.normal(0, 0.15, rows)

    def theirs(
        used: np.ndarray | slice = slice(None), start: object = tuple(START.values())
    ) -> Minuit:
        columns = [data[name][used] for name in "yxzw"]
        found = minuit(lambda p: -logpdf(*columns, *p).sum(), np.array(start))
        found.limits[5] = (0, None)
        return found.migrad()

    return lambda: mle.Model(logpdf, data, START, {"sd": (0, None)}).fit(), theirs


def own_likelihood(logpdf: Callable[..., np.ndarray]) -> Iterator[Job]:
    name = f"Own `{logpdf.__name__}`"
    for rows, target in ((100, 2), (10_000, 1.2)):
        ours, theirs = own(rows, logpdf)
        peers = {"iminuit": lambda theirs=theirs: np.array(theirs().hesse().errors)}
        yield Job(f"{name}, {rows:,} rows: fit", target, lambda ours=ours: ours().se, peers, 0.05)

    ours, theirs = own(100, logpdf)
    fit, found = ours(), theirs().hesse()

    def widths() -> np.ndarray:
        return np.diff(fit.interval().to_numpy()[:, 1:])

    def loop() -> np.ndarray:
        samples = np.random.default_rng(1).integers(100, size=(1000, 100))
        return np.std([list(theirs(rows, found.values).values) for rows in samples], axis=0)

    yield Job(
        f"{name}, 100 rows: profile limits",
        5,
        widths,
        {"MINOS": lambda: np.diff(minos(found))},
        2e-2,
    )
    yield Job(
        f"{name}, 100 rows: 1,000 refits",
        10,
        lambda: fit.bootstrap(1000, seed=1).se,
        {"iminuit loop": loop},
        0.2,
    )


def own_likelihoods() -> Iterator[Job]:
    yield from own_likelihood(spread)
    yield from own_likelihood(growth)


def beta_regression(share, x, z, w, a, b, c, d, e, size):
    mean, precision = special.expit(a + b * x + c * z + d * w), size * np.exp(e * x)
    return stats.beta.logpdf(share, mean * precision, (1 - mean) * precision)


def loglinear(count, x, z, w, a, b, c, d, e, size):
    """A Poisson regression, so cheap and so easy that little but overhead is left to time."""
    eta = np.log(size) + a * x + b * z + c * w + d * x * z + e * x * w
    return count * eta - np.exp(eta)


def tobit(floored, x, z, w, a, b, c, d, e, size):
    mean, scale = a + b * x + c * z + d * w, size * np.exp(e * x)
    seen = -np.log(scale) - 0.5 * ((floored - mean) / scale) ** 2
    return np.where(floored > 0, seen, special.log_ndtr(-mean / scale))


def summed(floored, x, z, w, a, b, c, d, e, size):
    """The tobit's total alone, which rules out broadcasting and the rows' scores."""
    return tobit(floored, x, z, w, a, b, c, d, e, size).sum()


def other_likelihood(logpdf: Callable[..., np.ndarray], outcome: str, rows: int) -> Job:
    rng = np.random.default_rng(rows)
    x, z, w = rng.normal(size=(3, rows))
    eta = 0.4 + 0.6 * x - 0.3 * z
    outcomes = {
        "share": rng.beta(8 * special.expit(eta), 8 * special.expit(-eta)),
        "floored": rng.normal(eta, 0.7).clip(min=0),
        "count": rng.poisson(np.exp(eta)),
    }
    data = {outcome: outcomes[outcome], "x": x, "z": z, "w": w}
    start = {**dict.fromkeys("abcde", 0.0), "size": 1.0}

    def ours() -> np.ndarray:
        return mle.Model(logpdf, data, start, {"size": (0, None)}).fit().se

    def theirs() -> np.ndarray:
        found = minuit(lambda p: -logpdf(*data.values(), *p).sum(), np.array([*start.values()]))
        found.limits[5] = (0, None)
        return np.array(found.migrad().hesse().errors)

    name = f"Own `{logpdf.__name__}`, {rows:,} rows: fit"
    return Job(name, 2 if rows < 10_000 else 1.2, ours, {"iminuit": theirs}, 0.05)


def other_likelihoods() -> Iterator[Job]:
    outcomes = {beta_regression: "share", loglinear: "count", tobit: "floored", summed: "floored"}
    for logpdf, outcome in outcomes.items():
        yield from (other_likelihood(logpdf, outcome, rows) for rows in (100, 10_000))
