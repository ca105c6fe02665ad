"""Standard errors: from the observed information, or from a sandwich of it and the row scores."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from mlecourse.errors import UndefinedQuantity
from mlecourse.inference.bounds import steps_inward
from mlecourse.likelihood import Likelihood, Peak, Surface
from mlecourse.quantity import Quantity
from mlecourse.tables import missing_rows, require_columns

#: The step for a quantity's derivatives, in standard errors.
STEP = 1e-4


def slopes(quantity: Quantity, surface: Surface, u: np.ndarray, axes: np.ndarray) -> np.ndarray:
    """A quantity's derivatives along `axes` at each row of `u`, as (points, elements, axes)."""
    if quantity.positions is not None:
        return surface.jacobian(u, quantity.positions) @ axes
    points = u[:, None, None, :] + STEP * np.array([axes.T, -axes.T])
    values = quantity.at(surface.natural(points).reshape(-1, len(surface.parameters)))
    values = values.reshape(*points.shape[:3], len(quantity))
    return (values[:, 0] - values[:, 1]).mT / (2 * STEP)


def read_clusters(likelihood: Likelihood, cluster: Any) -> np.ndarray:
    """Each row's cluster as 0, 1, …, from a column's name or from one label a row."""
    name = cluster if isinstance(cluster, str) else "cluster"
    if isinstance(cluster, str):
        require_columns(likelihood.data, [cluster])
        cluster = likelihood.data[cluster]
    elif isinstance(cluster, pd.Series) and isinstance(likelihood.data, pd.DataFrame):
        cluster = (
            cluster if cluster.index.equals(likelihood.index) else cluster.reindex(likelihood.index)
        )
    if np.shape(cluster) != (len(likelihood.index),):
        raise ValueError(
            f"`cluster` must name a column, or give one label for each of the "
            f"{len(likelihood.index):,} fitted rows."
        )
    missing_rows({name: cluster}, "Every row must belong to a cluster.")
    codes, labels = pd.factorize(pd.Series(cluster), sort=True)
    if len(labels) < 2:
        raise ValueError(f"`{name}` is the same in every row, and one cluster shows no variation.")
    return codes


def unit_scores(peak: Peak, clusters: np.ndarray | None) -> tuple[np.ndarray, np.ndarray]:
    """The scores of the independent units, rows or clusters, and how often each unit occurs."""
    scores, weights = peak.surface.scores(peak), peak.surface.likelihood.weights
    weights = np.ones(len(scores)) if weights is None else weights
    if clusters is None:
        return scores, weights
    totals = sparse.coo_array((weights, (clusters, np.arange(len(scores))))) @ scores
    return totals, np.ones(len(totals))


@dataclass
class Uncertainty:
    """A peak with its covariance, kept as a square root so that no digits are lost."""

    peak: Peak
    robust: bool = False
    clusters: np.ndarray | None = None

    @cached_property
    def mixing(self) -> np.ndarray:
        """The covariance's root along the peak's axes, where the information is the identity."""
        if not self.robust:
            return np.eye(len(self.peak.u))
        scores, weights = unit_scores(self.peak, self.clusters)
        scores *= np.sqrt(weights)[:, None]
        squares, directions = np.linalg.eigh(scores.T @ scores)
        return directions * np.sqrt(squares.clip(min=0))

    @cached_property
    def root(self) -> np.ndarray:
        """``root @ root.T`` is the parameters' covariance, with NaN for those that are held."""
        peak = self.peak
        root = peak.surface.jacobian(peak.u) @ peak.axes
        root = root @ self.mixing if self.robust else root
        root = root if root.size else np.zeros((len(root), 1))
        if peak.surface.held:
            root[list(peak.surface.held)] = np.nan
        return root

    def se(self, quantity: Quantity) -> np.ndarray:
        """Standard errors by the delta method."""
        peak = self.peak
        along = slopes(quantity, peak.surface, peak.u[None], peak.axes)[0]
        if not np.isfinite(along).all():
            raise UndefinedQuantity(
                "The quantity is undefined right beside the estimate, so it has no slope."
            )
        return np.where(
            self.rests_on_bound(quantity), np.nan, np.linalg.norm(along @ self.mixing, axis=1)
        )

    def rests_on_bound(self, quantity: Quantity) -> np.ndarray:
        """Which elements depend on a parameter at its bound, where no normal curve applies."""
        peak = self.peak
        moved = [steps_inward(peak.surface.likelihood, peak.theta, j)[-1] for j in peak.on_bound]
        values = quantity.at(np.array([peak.theta, *moved]))
        return (np.abs(values - values[0]) > 1e-12 * np.abs(values[0])).any(axis=0)
