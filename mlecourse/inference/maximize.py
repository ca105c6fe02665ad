"""Finds the highest verified peak from one or more starts, or says why there is none."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from mlecourse.errors import listed
from mlecourse.inference.bounds import is_spike, reached_bounds, steps_inward
from mlecourse.likelihood import Diagnosis, Likelihood, Peak, Surface
from mlecourse.optimize.damped_newton import Climb
from mlecourse.optimize.quadratic import Quadratic

#: Heights that differ by less than this are the same height.
SAME = 1e-6


@dataclass
class Failure:
    """A climb that ended on no peak. Working out why is costly, so it waits until asked."""

    surface: Surface
    climb: Climb
    on_bound: tuple[int, ...] = ()

    @property
    def loglik(self) -> float:
        return float(np.nan_to_num(self.climb.quadratic.value[0], nan=-np.inf))

    @cached_property
    def diagnosis(self) -> Diagnosis:
        found = self.surface.diagnose(self.climb)
        if not self.on_bound or found.error.problem != "collinearity":
            return found
        message = (
            f"{listed(self.surface.parameters.names[j] for j in self.on_bound)} runs to its bound, "
            f"and there the data cannot pin down {listed(found.error.parameters)}. Fit the simpler "
            "model that this leaves, or try other starts (`starts=20`)."
        )
        return Diagnosis(
            self.surface.error("boundary", self.on_bound, self.climb.x[0], message), True
        )


def maximize(surface: Surface, starts: Sequence[np.ndarray], *, from_nearby: bool = False) -> Peak:
    """The highest peak that is reached. The slower step rules are tried only if none is.

    A climb `from_nearby` cannot have overshot a peak, so its first clear diagnosis is believed.
    """
    searches = [_outcomes(surface, u) for u in starts]
    peaks: list[Peak] = []
    failures: list[Failure] = []
    while not peaks and (found := [end for search in searches if (end := next(search, None))]):
        peaks += [end for end in found if isinstance(end, Peak)]
        failures += [end for end in found if isinstance(end, Failure)]
        if from_nearby and not peaks and failures[-1].diagnosis.error.problem != "not_converged":
            raise failures[-1].diagnosis.error

    top = max((peak.loglik for peak in peaks), default=-np.inf)
    failures.sort(key=lambda failure: -failure.loglik)
    # A plateau above the best peak means that the peak is no maximum. A spike means nothing.
    for failure in failures:
        if failure.loglik > top + SAME and failure.diagnosis.levels_off:
            raise failure.diagnosis.error
    if not peaks:
        raise failures[0].diagnosis.error
    return next(peak for peak in peaks if peak.loglik >= top - SAME)


def refit(likelihood: Likelihood, fixed: dict[int, float], theta: np.ndarray) -> Peak:
    """The peak that is reached from `theta`, an estimate from similar data."""
    surface = likelihood.surface(fixed)
    return maximize(surface, [surface.coordinates(theta)], from_nearby=True)


def _outcomes(surface: Surface, u: np.ndarray, restarts: int = 3) -> Iterator[Peak | Failure]:
    if not len(u):
        level = Quadratic(surface.values(u[None]), np.zeros((1, 0)), np.zeros((1, 0, 0)))
        yield Peak(surface, Climb(u[None], level, np.ones(1, dtype=bool), [u], 1))
        return
    for climb in surface.attempts(u):
        if climb.converged[0]:
            yield Peak(surface, climb)
        else:
            yield _on_bounds(surface, climb, restarts) or Failure(surface, climb)


def _on_bounds(surface: Surface, climb: Climb, restarts: int) -> Peak | Failure | None:
    """A search on a log or logit scale never arrives at a bound, so try the bound itself."""
    likelihood, theta = surface.likelihood, surface.natural(climb.x[0])
    reached = reached_bounds(surface, theta, climb.quadratic.value[0])
    if not reached:
        return None
    rest = likelihood.surface(surface.held | reached)
    end = next(_outcomes(rest, rest.coordinates(theta), restarts))
    end = replace(end, on_bound=(*reached, *end.on_bound))
    if isinstance(end, Failure):
        return end
    for j in reached:
        inside = steps_inward(likelihood, end.theta, j)
        gains = likelihood.values(inside) - end.loglik
        if gains.max() > 1e-9 + 1e-13 * abs(end.loglik):  # the score points inward after all
            again = surface.coordinates(inside[gains.argmax()])
            return next(_outcomes(surface, again, restarts - 1)) if restarts else None
        if gains.min() > -SAME or is_spike(surface, end, j, climb.path[0]):
            return None
    earlier = [surface.natural(u) for u in climb.path]
    return replace(end, earlier=earlier)
