"""Each public call at its usual size and at ten times that; and long work on several workers."""

import time
from collections.abc import Callable
from functools import cache, partial

import joblib
import pandas as pd
from dask.distributed import Client
from joblib.externals.loky import get_reusable_executor

import mlecourse as mle
from benchmarks.own import own
from benchmarks.regressions import model, simulate
from benchmarks.timing import peak_megabytes, seconds, shown


@cache
def table(rows: int) -> tuple[str, pd.DataFrame]:
    return simulate("weibull", rows, 4, levels=5)


@cache
def fit(rows: int) -> mle.Fit:
    return model("weibull", *table(rows)).fit()


def gap(rows: int) -> object:
    return fit(rows).model.difference({"x0": 1}, {"x0": 0})


CALLS: dict[str, tuple[int, Callable[[int], object]]] = {
    "`regression`, `fit` and `summary`: rows": (
        100_000,
        lambda n: model("weibull", *table(n)).fit().summary(),
    ),
    "`Model` and `fit`: rows": (10_000, lambda n: own(n)[0]()),
    "`robust` by cluster: rows": (100_000, lambda n: fit(n).robust("g")),
    "`interval`, profile of every parameter: rows": (10_000, lambda n: fit(n).interval()),
    "`interval`, profile of a difference: rows": (10_000, lambda n: fit(n).interval(gap(n))),
    "`interval`, a survival curve's band: rows": (
        2_000,
        lambda n: fit(n).interval(fit(n).model.survival({}, range(50))),
    ),
    "`profile`: rows": (2_000, lambda n: fit(n).profile("x0")),
    "`surface`: rows": (1_000, lambda n: fit(n).surface("x0", "shape")),
    "`bootstrap`, 500 refits: rows": (2_000, lambda n: fit(n).bootstrap(500, seed=1)),
    "`bootstrap` of 750 rows: refits": (2_000, lambda n: fit(750).bootstrap(n, seed=1)),
    "Parametric `bootstrap` of 750 rows: refits": (
        100,
        lambda n: fit(750).bootstrap(n, kind="parametric", seed=1),
    ),
    "`simulate` over 2,000 rows: draws": (
        5_000,
        lambda n: fit(2000).simulate(gap(2000), n, seed=1),
    ),
    "`predict`: draws": (50_000, lambda n: fit(2000).predict({"x0": 1}, n, seed=1)),
    "`coverage`, Wald and profile: replications": (
        50,
        lambda n: mle.coverage(fit(750), "x0", ["wald", "profile"], n, seed=1),
    ),
}


def tenfold() -> bool:
    print("\n| Call | Usual size | Time | At ten times | Peak memory, MB |\n|---|--:|--:|--:|--:|")
    held = True
    for name, (size, call) in CALLS.items():
        usual, larger = (lambda n=n, call=call: call(n) for n in (size, 10 * size))
        usual(), larger()  # build the tables and fits beforehand
        first, second = seconds(usual, larger, budget=0.5)
        memory = f"{peak_megabytes(usual):.0f}, {peak_megabytes(larger):.0f}"
        print(
            f"| {name} | {size:,} | {shown(first)} | {second / first:.1f}× | {memory} |", flush=True
        )
        held &= second / first < 15
    return held


def from_cold(call: Callable[[int], pd.DataFrame], count: int, results: list[pd.DataFrame]) -> None:
    """Stop the workers afterwards, so that every run pays for starting them."""
    results.append(call(count))
    get_reusable_executor(reuse=True).shutdown()


def workers() -> bool:
    print(
        "\n| Work | One worker | Two workers | Speed-up | Same on one, two and Dask |"
        "\n|---|--:|--:|--:|---|"
    )
    calls = {
        "Bootstrap, 20,000 refits of 20,000 rows": lambda w: (
            fit(20_000).bootstrap(20_000, seed=1, workers=w).params
        ),
        "Coverage, 1,000 replications": lambda w: mle.coverage(
            fit(750), "x0", replications=1000, seed=1, workers=w, draws=500
        ),
    }
    results: dict[str, list[pd.DataFrame]] = {name: [] for name in calls}
    times = {
        name: seconds(
            *(partial(from_cold, call, count, results[name]) for count in (1, 2)),
            budget=8,
            clock=time.perf_counter,
        )
        for name, call in calls.items()
    }
    # Dask comes last: it leaves allocator settings in the environment that slow later workers.
    with (
        Client(n_workers=2, threads_per_worker=1, dashboard_address=None),
        joblib.parallel_config(backend="dask"),
    ):
        on_dask = {name: call(-1) for name, call in calls.items()}
    held = True
    for name, (one, two) in times.items():
        same = all(result.equals(on_dask[name]) for result in results[name])
        print(
            f"| {name} | {shown(one)} | {shown(two)} | {one / two:.2f}× |",
            "yes |" if same else "NO |",
        )
        held &= same and one / two >= 1.6
    return held
