"""Climbing a likelihood that has no derivatives."""

from __future__ import annotations

import copy
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from mlecourse.likelihood import Diagnosis, Peak, Surface
from mlecourse.optimize.damped_newton import Climb, Expand, climb, joined
from mlecourse.optimize.quadratic import Quadratic, inverse_root, newton_step
from mlecourse.optimize.whitened import Differences, differences, disagreement, measure, wanted_drop
from mlecourse.written.diagnosis import diagnose
from mlecourse.written.head_start import head_start

if TYPE_CHECKING:
    from mlecourse.written.likelihood import WrittenLikelihood

#: Step rules, tried in turn. Bold steps are quick; short ones follow the slope more faithfully.
#: A bounded parameter that moves further than `folds` on its log scale is running away.
RULES: list[dict[str, Any]] = [
    {"rough": True, "reach": 1.0, "max_reach": 3.0, "max_steps": 300, "folds": 50},
    {"rough": False, "reach": 0.1, "max_reach": 0.3, "max_steps": 2000, "folds": 20},
    {"rough": False, "reach": 0.01, "max_reach": 0.05, "max_steps": 1000, "folds": 15},
]
#: The largest relative error in the curvature for which standard errors are given.
CURVATURE_ERROR = 1e-3


class WrittenSurface(Surface):
    """Bounded parameters are on a log or logit scale, and derivatives are numerical."""

    likelihood: WrittenLikelihood

    def __init__(self, likelihood: WrittenLikelihood, held: dict[int, float]) -> None:
        super().__init__(likelihood, held)
        self._is_unbounded = 1.0 - self.scale.bounded
        self._least_size = np.where(self.scale.bounded, 1.0, likelihood.typical[self.free])

    def coordinates(self, theta: np.ndarray) -> np.ndarray:
        u = super().coordinates(theta)
        # A point on a bound is infinitely far away on these scales, so step inside.
        return np.where(np.isinf(u), 3.0 * np.sign(u), u)

    def starts(self) -> list[np.ndarray]:
        return [self.coordinates(self.likelihood.start)]

    def size(self, u: np.ndarray) -> np.ndarray:
        return np.maximum(np.abs(u) * self._is_unbounded, self._least_size)

    def _values(self, points: np.ndarray, which: np.ndarray) -> np.ndarray:
        return self.likelihood.function.totals(self.natural(points))

    def expander(self, axes: np.ndarray) -> Expand:
        return Differences(self._values, 1e-3 * axes[None], self.size, rough=True)

    def expander_near(self, peak: Peak, weights: np.ndarray | None = None) -> Expand:
        axes = np.sqrt(wanted_drop(peak.quadratic.value)) * peak.axes[None]

        def values(points: np.ndarray, which: np.ndarray) -> np.ndarray:
            some = None if weights is None else weights[which]
            return self.likelihood.function.totals(self.natural(points), some)

        def expand(u: np.ndarray, which: np.ndarray, floor: np.ndarray) -> Quadratic:
            return differences(values, u, which, axes.repeat(len(u), axis=0), rough=True)

        return expand

    def _climb(
        self, u: np.ndarray, axes: np.ndarray | None, rough: bool, folds: float, **rule: Any
    ) -> Climb:
        axes = np.diag(1e-4 * self.size(u)) if axes is None else axes
        expand = Differences(self._values, axes[None], self.size, rough=rough)
        fence = np.where(self.scale.bounded, folds, 1e20 * self.size(u))
        return climb(
            expand,
            u[None],
            self.size,
            tolerance=1e-5 if rough else 1e-7,
            relative_step=1e-2,
            fence=fence,
            **rule,
        )

    def approach(self, u: np.ndarray) -> Climb:
        return self._climb(u, None, **RULES[0])

    def attempts(self, u: np.ndarray) -> Iterator[Climb]:
        near = head_start(self, self.likelihood.function, u)
        if np.isfinite(newton_step(near.quadratic)[1][0]):
            axes = np.sqrt(wanted_drop(near.quadratic.value)) * inverse_root(
                near.quadratic.curvature[0]
            )
            found = self._verified(near, axes / 2) if near.converged[0] else near
            if not found.converged[0]:
                found = self._verified(joined([near, self._climb(near.x[0], axes, **RULES[0])]))
            yield found
        for rule in RULES:
            yield self._verified(self._climb(u, None, **rule))

    def _verified(self, found: Climb, axes: np.ndarray | None = None) -> Climb:
        """Finish with exact derivatives, and accept only a peak whose curvature can be trusted."""
        x, found.converged[0] = found.x[0], False
        if axes is None:
            if not newton_step(found.quadratic)[1][0] < 1:
                return found
            assert found.quadratic.axes is not None
            axes = found.quadratic.axes[0]
        previous = None
        for _ in range(12):
            local, error, is_plain = measure(self._values, x, axes)
            step, distance = newton_step(local)
            if not (distance[0] < 1 and error < 0.1):
                break
            move = local.to_coordinates(step)[0]
            x = x + move
            # Beside a level, curved ridge there is a slight curvature, which the next step undoes.
            steady = is_plain or (
                previous is not None and disagreement(local.curvature[0], previous) < 0.01
            )
            # The curvature belongs to where it was measured, so a first try must be all but there.
            is_there = distance[0] < (1e-11 if previous is None else 1e-9)
            if steady and is_there and np.all(np.abs(move) < 1e-4 * self.size(x)):
                local.value[0] += distance[0] / 2
                converged = np.array([error < CURVATURE_ERROR])
                return Climb(x[None], local, converged, [*found.path, x], found.evaluations)
            previous = local.curvature[0]
        return found

    def scores(self, peak: Peak) -> np.ndarray:
        if not self.likelihood.has_rows:
            raise ValueError(
                "Robust standard errors need one log-likelihood per row, but the function returns "
                "their sum. Leave out the `.sum()`."
            )
        steps = 1e-4 * peak.axes.T
        up, down = (
            self.likelihood.function.rows(self.natural(peak.u + s)) for s in (steps, -steps)
        )
        return (up - down).T / 2e-4

    def is_upside_down(self) -> bool:
        flipped, logpdf = copy.copy(self.likelihood), self.likelihood.function.logpdf
        flipped.function = replace(
            flipped.function, logpdf=lambda **given: np.negative(logpdf(**given))
        )
        surface = flipped.surface(self.held)
        return bool(next(surface.attempts(surface.starts()[0])).converged[0])

    def diagnose(self, climb: Climb) -> Diagnosis:
        return diagnose(self, climb)
