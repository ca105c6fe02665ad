"""Grid search: try every combination of evenly spaced values.

No peak wider than the spacing can hide from it. But m values of each of k parameters make m^k
combinations, so it is of use only for a few parameters.
"""

import itertools
import math
from collections.abc import Sequence
from decimal import Decimal

import numpy as np
from numpy.typing import ArrayLike

from mlecourse.optimize.problem import Bounds, Function, Problem, quietly, require_positive
from mlecourse.optimize.result import Result

DEFAULT_POINTS = {1: 1001, 2: 101, 3: 41, 4: 21}  # by the number of parameters; 11 for more


@quietly
def grid_search(
    f: Function,
    start: ArrayLike,
    *,
    bounds: Bounds = None,
    points: int | Sequence[int] | None = None,
    max_evaluations: int = 5_000_000,
) -> Result:
    """Find the highest point of a grid over `bounds`, or keep `start` if that is higher.

    The answer is only as fine as the grid. The path holds each new best point.

    Parameters
    ----------
    f : callable
        The function to maximize. It takes a vector and returns a number.
    start : array_like
        Where to begin.
    bounds : sequence of (low, high)
        The box to search: one finite pair for each parameter.
    points : int or sequence of int, optional
        Values to try for each parameter, both bounds among them. By default 1001 for one
        parameter, 101 for two, 41 for three, 21 for four and 11 for more.
    max_evaluations : int
        A larger grid is refused.

    Examples
    --------
    >>> def hill(x):
    ...     return -((x[0] - 1) ** 2) - 3 * (x[1] - 2) ** 2
    >>> grid_search(hill, [0, 0], bounds=[(0, 5), (0, 5)], points=11).x
    array([1., 2.])
    """
    problem = Problem(f, start, bounds)
    problem.require_finite_bounds("grid_search")
    counts = count_points(problem, points, max_evaluations)
    axes = map(np.linspace, problem.low, problem.high, counts)

    for x in itertools.product(*axes):
        value = problem(x)
        if value > problem.value:
            problem.visit(x, value)
    message = f"tried all {math.prod(counts):,} points; the answer is only as fine as the grid"
    return problem.result(True, message)


def count_points(problem: Problem, points: int | Sequence[int] | None, limit: int) -> list[int]:
    """How many values each parameter takes. Refuses a grid that would take too long."""
    require_positive(max_evaluations=limit)
    free = problem.low < problem.high
    wanted = np.asarray(DEFAULT_POINTS.get(int(free.sum()), 11) if points is None else points)
    if wanted.shape not in [(), free.shape] or (wanted < 2).any() or (wanted % 1).any():
        raise ValueError(
            f"points must be a whole number of at least 2, or one for each of the {len(free)} "
            f"parameters, not {points!r}."
        )
    counts = [int(count) for count in np.where(free, wanted, 1)]
    size = math.prod(counts)
    if size > limit:
        shown = f"{size:,}" if size < 10**15 else f"{Decimal(size):.1e}"
        raise ValueError(
            f"This grid has {shown} points, more than max_evaluations ({limit:,}). "
            "Use fewer points, or search with anneal or genetic."
        )
    return counts
