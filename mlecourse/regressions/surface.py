"""Climbing a regression's likelihood, with exact derivatives and whitened covariates."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from mlecourse.likelihood import Diagnosis, Peak, Surface, spread_rows
from mlecourse.optimize.damped_newton import Climb, Expand, climb
from mlecourse.optimize.quadratic import Quadratic
from mlecourse.regressions.chain_rule import ChainRule, Linear
from mlecourse.regressions.diagnosis import collinearity, diagnose
from mlecourse.regressions.whitening import DependentColumns, Whitened, whiten

if TYPE_CHECKING:
    from mlecourse.regressions.likelihood import FamilyLikelihood

#: A fit to more rows than this starts from the fit to one row in `THINNING`.
MANY_ROWS = 30_000
THINNING = 32


class FamilySurface(Surface):
    """Held parameters become offsets, and the columns that remain are whitened."""

    likelihood: FamilyLikelihood
    basis: np.ndarray

    def __init__(self, likelihood: FamilyLikelihood, held: dict[int, float]) -> None:
        super().__init__(likelihood, held)
        family, k = likelihood.family, len(self.parameters)
        theta, is_free = np.ones(k), np.array([j not in held for j in range(k)], dtype=bool)
        theta[list(held)] = list(held.values())
        constants = np.where(is_free, 0.0, likelihood.coefficients(theta))
        # Cutpoints absorb the means of the covariates, as an intercept would.
        cuts = slice(likelihood.chain.predictors[0].span.stop, k)
        centre = not family.intercept and bool(is_free[cuts].all())

        self._unit = family.unit(likelihood.rows)
        self.basis = np.zeros((len(self.free), len(self.free)))
        predictors: list[Linear] = []
        done: dict[tuple[int, bytes], Whitened] = {}
        for raw in likelihood.chain.predictors:
            moving, first = is_free[raw.span], not predictors
            begin = int(is_free[: raw.span.start].sum())
            span = slice(begin, begin + int(moving.sum()))
            key = id(raw.matrix), moving.tobytes()
            if key not in done:
                columns = raw.matrix if moving.all() else raw.matrix.select(moving)
                try:
                    done[key] = whiten(columns, centre and first, self._unit if first else 1.0)
                except DependentColumns as dependent:
                    raise collinearity(likelihood, self.free[span][dependent.args[0]]) from None
            self.basis[span, span] = done[key].basis
            if first and centre:
                self.basis[span.stop :, span] = done[key].shift
            offset = raw.offset if moving.all() else raw(constants[None])[0]
            predictors.append(Linear(span, done[key].matrix, offset))
        self.chain = ChainRule(family, likelihood.rows, predictors)

    def starts(self) -> list[np.ndarray]:
        """Each predictor as near as least squares can bring it to what its family suggests."""
        likelihood, predictors = self.likelihood, self.chain.predictors

        def project(eta: Linear, wanted: np.ndarray | float) -> np.ndarray:
            matrix = eta.matrix
            gap = np.zeros((1, matrix.width)) + wanted - (0.0 if eta.offset is None else eta.offset)
            # Whitened columns are orthogonal and of one length.
            unit = self._unit if matrix is predictors[0].matrix else 1.0
            return matrix.through_mix(matrix.sums(gap))[0] / (matrix.width * unit**2)

        def line(values: np.ndarray) -> np.ndarray:
            return predictors[0](project(predictors[0], values)[None])[0]

        return [
            np.concatenate(
                [project(*pair) for pair in zip(predictors, self._in_order(levels), strict=True)]
            )
            for levels in likelihood.family.starts(likelihood.rows, likelihood.weights, line)
        ]

    def _in_order(self, levels: list[Any]) -> list[Any]:
        """Free cutpoints make way for held ones, so that all start in order."""
        first = len(self.parameters) - len(levels) + 1
        held = sorted(j for j in self.held if j >= first)
        if self.likelihood.family.intercept or not held:
            return levels
        cuts = np.array(levels[1:])
        usual = cuts[np.array(held) - first]
        return [levels[0], *(cuts + np.interp(cuts, usual, [self.held[j] for j in held] - usual))]

    def size(self, u: np.ndarray) -> np.ndarray:
        # Whitening mixes the coefficients, so they all share one size.
        largest = np.abs(u * ~self.scale.bounded).max(axis=-1, keepdims=True, initial=1.0)
        return np.where(self.scale.bounded, 1.0, np.sqrt(largest))

    def values(self, u: np.ndarray) -> np.ndarray:
        return self.chain.values(u, self.likelihood.weights)

    def expander(self, axes: np.ndarray | None = None) -> Expand:
        return lambda u, *_: self.chain.expand(u, self.likelihood.weights)

    def expander_near(self, peak: Peak, weights: np.ndarray | None = None) -> Expand:
        if weights is None:
            return self.expander()

        def expand(u: np.ndarray, which: np.ndarray, floor: np.ndarray) -> Quadratic:
            return self.chain.expand(u, weights if len(which) == len(weights) else weights[which])

        return expand

    def approach(self, u: np.ndarray) -> Climb:
        return climb(self.expander(), u[None], self.size, reach=3.0, max_reach=1e3, max_steps=300)

    def attempts(self, u: np.ndarray) -> Iterator[Climb]:
        # With many coefficients to a row, a step's cost is in its algebra and not in the rows.
        is_tall = self.chain.n > max(MANY_ROWS, 3 * len(u) ** 2)
        if is_tall and (rough := self._thinned(u)).converged[0]:
            yield self.approach(rough.x[0])
        found = self.approach(u)
        last_step = np.abs(found.path[-1] - found.path[-2]).max()
        if self.chain.n * len(u) <= MANY_ROWS and found.converged[0] and last_step > 1e-10:
            # The curvature dates from one step back, and in a small fit more digits come cheap.
            found.quadratic = self.chain.expand(found.x, self.likelihood.weights)
        yield found

    def _thinned(self, u: np.ndarray) -> Climb:
        n, weights = self.chain.n, self.likelihood.weights
        rows = spread_rows(max(n // THINNING, min(100 * len(u), n // 4)), n)
        chain = self.chain.on_rows(rows)
        some = None if weights is None else weights[rows]
        return climb(lambda x, *_: chain.expand(x, some), u[None], self.size, max_steps=20)

    def scores(self, peak: Peak) -> np.ndarray:
        return self.chain.scores(peak.u) @ peak.axes

    def diagnose(self, climb: Climb) -> Diagnosis:
        return diagnose(self, climb)
