"""Long random work in seeded batches, so that the result never depends on who does which."""

import pickle
import sys
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from mlecourse.errors import require_count
from mlecourse.optimize.problem import Seed, quietly

T = TypeVar("T")


def in_batches(
    work: Callable[[int, np.random.Generator], T],
    total: int,
    size: int,
    seed: Seed,
    workers: int,
    unit: str,
) -> list[T]:
    """Call ``work(count, rng)`` for batches whose counts add up to `total`."""
    if workers != -1:
        workers = require_count("workers", workers, 1, 10_000)
    counts = [min(size, total - first) for first in range(0, total, size)]
    seeds = np.random.SeedSequence(np.random.default_rng(seed).integers(2**63, size=2))
    tasks = list(zip(counts, seeds.spawn(len(counts)), strict=True))
    if workers == 1:
        results = (_run(work, *task) for task in tasks)
    else:
        from joblib import Parallel, delayed

        parcel = Parcel(work)
        results = Parallel(workers, return_as="generator")(
            delayed(_run)(parcel, *task) for task in tasks
        )
    return list(with_progress(results, counts, unit))


class Parcel:
    """A callable that is pickled once, however many tasks carry it.

    It travels as one block of bytes. Sent singly, its arrays could arrive misaligned in memory,
    where NumPy multiplies them by another routine and rounds differently.
    """

    def __init__(self, work: Callable[..., Any]) -> None:
        self.work = work

    @cached_property
    def packed(self) -> np.ndarray:
        from joblib import wrap_non_picklable_objects

        # As an array, so that joblib shares it through a file and does not send it each time.
        wrapped = wrap_non_picklable_objects(self.work, keep_wrapper=False)
        return np.frombuffer(pickle.dumps(wrapped), np.uint8)

    @cached_property
    def work(self) -> Callable[..., Any]:
        return pickle.loads(self.packed.data)

    def __call__(self, *arguments: Any) -> Any:
        return self.work(*arguments)

    def __getstate__(self) -> dict[str, Any]:
        return {"packed": self.packed}


def _run(
    work: Callable[[int, np.random.Generator], T], count: int, seed: np.random.SeedSequence
) -> T:
    return quietly(work)(count, np.random.default_rng(seed))


def with_progress(results: Iterable[T], counts: list[int], unit: str) -> Iterator[T]:
    """Show a bar once the work has taken two seconds, unless the output goes to a log."""
    watched = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
    if not watched or len(counts) < 2:
        yield from results
        return
    from tqdm import tqdm

    with tqdm(total=sum(counts), unit=f" {unit}", delay=2, leave=False) as bar:
        for result, count in zip(results, counts, strict=True):
            bar.update(count)
            yield result
