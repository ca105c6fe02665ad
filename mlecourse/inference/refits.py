"""Refits a model to resampled rows or to redrawn outcomes.

A resample is a row of weights, so many are refitted at once by Newton steps from the estimate.
Any that does not settle quickly on a clear peak is fitted alone, with the full diagnosis.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from mlecourse.errors import EstimationError
from mlecourse.inference.maximize import refit
from mlecourse.likelihood import Likelihood, Peak
from mlecourse.optimize.damped_newton import climb
from mlecourse.optimize.quadratic import has_peak

#: The most observations to draw one by one. Larger weighted tables get multinomial counts.
MAX_LISTED = 200_000
#: Estimates, with NaN for the refits that failed, and the cause of each failure.
Batch = tuple[np.ndarray, list[str]]


@dataclass
class Refitter:
    peak: Peak
    clusters: np.ndarray | None
    #: Whether weighting rows gives what repeating them does.
    by_weights: bool

    @property
    def batch_size(self) -> int:
        """Few enough that the weights and the curvatures of a batch take a few megabytes."""
        likelihood = self.peak.surface.likelihood
        rows = max(min(likelihood.n, MAX_LISTED), len(likelihood.index))
        most = 250 if self.by_weights and not self.peak.on_bound else 25
        return int(np.clip(400_000 // max(rows, len(self.peak.theta) ** 2), 1, most))

    def parametric(self, count: int, rng: np.random.Generator) -> Batch:
        likelihood, theta = self.peak.surface.likelihood, self.peak.theta
        unknown = np.full((count, len(theta)), np.nan)
        return self._one_by_one(unknown, lambda _: likelihood.redrawn(rng, theta))

    def cases(self, count: int, rng: np.random.Generator) -> Batch:
        peak, weights = self.peak, self._resample(count, rng)
        theta = np.full((count, len(peak.theta)), np.nan)
        if self.by_weights and not peak.on_bound and len(peak.u):
            theta = self._together(weights)
        return self._one_by_one(theta, lambda b: peak.surface.likelihood.resampled(weights[b]))

    def _resample(self, count: int, rng: np.random.Generator) -> np.ndarray:
        """How many times each row occurs in each resample."""
        likelihood = self.peak.surface.likelihood
        weights, n, rows = likelihood.weights, likelihood.n, len(likelihood.index)
        if self.clusters is not None:
            units = int(self.clusters.max()) + 1
            drawn = _tally(rng.integers(units, size=(count, units)), units)[:, self.clusters]
            return drawn if weights is None else drawn * weights
        if weights is None:
            return _tally(rng.integers(n, size=(count, n)), rows)
        if n > MAX_LISTED:
            return rng.multinomial(n, weights / n, size=count).astype(float)
        owners = np.repeat(np.arange(rows), weights.astype(int))
        return _tally(np.asarray(owners[rng.integers(n, size=(count, n))]), rows)

    def _together(self, weights: np.ndarray) -> np.ndarray:
        peak, surface = self.peak, self.peak.surface
        # The last step is taken too, and leaves a distance of about the square of this tolerance.
        found = climb(
            surface.expander_near(peak, weights),
            np.tile(peak.u, (len(weights), 1)),
            surface.size,
            max_steps=25,
            tolerance=1e-6,
            relative_step=np.inf,
        )
        # Where the information has all but vanished, a parameter may be running away.
        curvature = found.quadratic.along(peak.axes).curvature[found.converged]
        found.converged[found.converged] = has_peak(curvature - 1e-3 * np.eye(len(peak.u)))
        return np.where(found.converged[:, None], surface.natural(found.x), np.nan)

    def _one_by_one(self, theta: np.ndarray, sample: Callable[[int], Likelihood]) -> Batch:
        causes: list[str] = []
        for b in np.flatnonzero(np.isnan(theta[:, 0])).tolist():
            try:
                theta[b] = refit(sample(b), self.peak.fixed, self.peak.theta).theta
            except EstimationError as error:
                causes.append(error.problem)
        return theta, causes


def _tally(drawn: np.ndarray, units: int) -> np.ndarray:
    counts = np.empty((len(drawn), units))
    for row, sample in zip(counts, drawn, strict=True):
        row[:] = np.bincount(sample, minlength=units)
    return counts
