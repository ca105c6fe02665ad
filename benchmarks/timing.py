"""Times our call and each peer's in turn, and checks that their answers agree."""

import resource
import time
import tracemalloc
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

Call = Callable[[], Any]


@dataclass
class Job:
    """Each call returns numbers to compare. `tolerance` is relative to our answer's size."""

    name: str
    target: float
    ours: Call
    peers: dict[str, Call] = field(default_factory=dict)
    tolerance: float = 1e-5


def processor_time() -> float:
    """This process's and its finished children's, which other work on the machine hardly alters."""
    return time.process_time() + sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def seconds(
    *calls: Call, budget: float = 1.0, clock: Callable[[], float] = processor_time
) -> list[float]:
    """Each call's best time. They take turns, so that a busy moment falls on all alike."""
    times: list[list[float]] = [[] for _ in calls]
    for turn in range(300):
        due = [
            (call, taken)
            for call, taken in zip(calls, times, strict=True)
            if sum(taken) < budget or (len(taken) < 3 and sum(taken) < 5 * budget)
        ]
        if turn >= 30 and len(due) < 2:  # a call left to run alone would have the caches to itself
            break
        for call, taken in due:
            start = clock()
            call()
            taken.append(clock() - start)
    return [min(taken) for taken in times]


def peak_megabytes(call: Call) -> float:
    tracemalloc.start()
    call()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def shown(time: float) -> str:
    return f"{time:.2f} s" if time >= 1 else f"{1000 * time:.3g} ms"


def report(job: Job) -> bool:
    """Print one row of the table, and say whether the target and the answers hold."""
    expected = np.asarray(job.ours(), dtype=float)
    differ = [
        name
        for name, peer in job.peers.items()
        if not np.allclose(peer(), expected, rtol=job.tolerance, atol=0)
    ]
    ours, *theirs = seconds(job.ours, *job.peers.values())
    best, fastest = min(zip(theirs, job.peers, strict=True))
    notes = ["MISSED"] * (best / ours < job.target) + [f"{name} disagrees" for name in differ]
    cells = [
        job.name,
        shown(ours),
        f"{fastest}, {shown(best)}",
        f"{best / ours:.2f}×",
        f"{job.target:g}×",
    ]
    print("|", " | ".join(cells), "|", *notes, flush=True)
    return not notes
