"""Newton's method inside a trust region, on many problems at once.

This is the search that finishes every fit, and every refit of a bootstrap. Where the local
quadratic has a peak within reach, the step goes to it. Elsewhere the step is damped towards the
gradient until it is short enough, and the reach grows or shrinks as the quadratic proves right or
wrong. Every array has one leading entry per problem.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from mlecourse.optimize.quadratic import (
    Quadratic,
    all_of,
    any_of,
    damped_step,
    is_finite,
    length_of,
    newton_step,
)

#: A peak is reached when g'C⁻¹g, its squared distance in units of curvature, is below this.
TOLERANCE = 1e-10
#: A slope that fades away has a tiny g'C⁻¹g too, but there the steps never shrink.
RELATIVE_STEP = 1e-6
PATIENCE = 5

#: ``expand(x, which, floor)`` gives the quadratics of problems `which` at the points `x`. It may
#: skip the derivatives wherever the value is below `floor`, since that step will be refused.
Expand = Callable[[np.ndarray, np.ndarray, np.ndarray], Quadratic]
#: ``size(x)`` says how large a change in each coordinate is a large one.
Size = Callable[[np.ndarray], np.ndarray]


@dataclass
class Climb:
    """Where each problem ended, and the last quadratic seen there."""

    x: np.ndarray
    quadratic: Quadratic
    converged: np.ndarray
    path: list[np.ndarray]
    evaluations: int


def joined(stages: Sequence[Climb]) -> Climb:
    """Climbs that each began where the one before ended, as one."""
    *earlier, last = stages
    path = [point for stage in earlier for point in stage.path[:-1]] + last.path
    evaluations = sum(stage.evaluations for stage in stages)
    return Climb(last.x, last.quadratic, last.converged, path, evaluations)


def climb(
    expand: Expand,
    start: np.ndarray,
    size: Size,
    *,
    reach: float = 2.0,
    max_reach: float = 10.0,
    max_steps: int = 200,
    tolerance: float = TOLERANCE,
    relative_step: float = RELATIVE_STEP,
    fence: np.ndarray | None = None,
) -> Climb:
    """Climb from each row of `start`. Steps are measured in units of ``size(x)``.

    A climb that moves any coordinate further than `fence` is running away, and is stopped.
    """
    x = origin = np.array(start, dtype=float)
    count = len(x)
    live = np.arange(count)
    here = expand(x, live, np.full(count, -np.inf))
    found = Climb(x, here, np.zeros(count, dtype=bool), [x[0]], 1)
    # These, like `x` and `here`, hold only the problems that are still climbing.
    radius, best, idle = np.full(count, float(reach)), here.value.copy(), np.zeros(count)
    going = is_finite(here)

    while True:
        step, distance = newton_step(here)
        move, units = here.to_coordinates(step), size(x)
        length = length_of(move / units)

        if any_of(close := distance <= tolerance):
            arrived = going & close & (length <= relative_step)
            x = x + np.where(arrived[:, None], move, 0.0)
            here.value[arrived] += distance[arrived] / 2
            found.converged[live], going = arrived, going & ~arrived
        if found.evaluations > max_steps:
            going[:] = False
        if not all_of(going):
            if len(live) == count:
                found.x, found.quadratic = x.copy(), here
            else:
                found.x[live] = x
                found.quadratic.put(live, here)
            if not any_of(going):
                found.path.append(found.x[0].copy())
                return found
            here = here.take(going)
            live, x, origin, radius, best, idle, move, units, distance, length = (
                a[going]
                for a in (live, x, origin, radius, best, idle, move, units, distance, length)
            )

        # Beside the peak, rounding can hide a gain that the derivatives still see.
        whole, promised = length <= radius, distance / 2
        floor = here.value - 1e-3 * (whole & (distance < 1e-2))
        if not all_of(whole):
            cut = ~whole if any_of(whole) else slice(None)
            move[cut], promised[cut] = damped_step(here.take(cut), units[cut], radius[cut])
            length = length_of(move / units)

        ahead = x + move
        trial = expand(ahead, live, floor)
        found.evaluations += 1
        better = (trial.value >= floor) & is_finite(trial)
        kept = (trial.value - floor) / promised
        if all_of(better):
            x, here = ahead, trial
        else:
            x = np.where(better[:, None], ahead, x)
            here.put(better, trial.take(better))
        if better[0] and live[0] == 0:
            found.path.append(x[0])

        resized = np.maximum(radius, 2.5 * length)
        if not all_of(better & (kept > 0.5)):
            resized = np.where(kept > 0.5, resized, length)
            resized = np.where(better & (kept > 0.1), resized, length / 3)
        radius = np.minimum(resized, max_reach)
        idle = (idle + better) * (here.value <= best + TOLERANCE)
        best = np.maximum(best, here.value)
        going = (idle < PATIENCE) & (radius > 1e-15)
        if fence is not None:
            going &= (np.abs(x - origin) < fence).all(axis=1)
