"""The log-likelihood along one quantity or over two parameters, ready to plot."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from mlecourse.errors import require_count
from mlecourse.inference.ridge import Ridge
from mlecourse.inference.support import holding_others, profile_limits
from mlecourse.likelihood import Peak, Surface
from mlecourse.optimize import Result
from mlecourse.optimize.damped_newton import climb
from mlecourse.optimize.quadratic import Quadratic
from mlecourse.quantity import Quantity, read_quantity

if TYPE_CHECKING:
    from matplotlib.axes import Axes

#: By default a curve runs until it is this far below the peak.
DEPTH = 6.0
MAX_POINTS = 10_000
MAX_SIDE = 1_000


@dataclass(repr=False)
class Curve:
    """A profile or a slice, as `Fit.profile` and `Fit.slice` return it.

    Attributes
    ----------
    loglik : Series
        The log-likelihood, indexed by the quantity's values.
    params : DataFrame
        All the parameters at each of those values.
    maximum : float
        The log-likelihood at the estimate.

    Examples
    --------
    >>> fit = mle.regression("y ~ 1", {"y": [2, 4, 4, 5, 7, 9]}, family="normal").fit()
    >>> ax = fit.slice("sigma").plot()
    >>> ax = fit.profile("sigma").plot(ax=ax)
    """

    kind: str
    loglik: pd.Series
    params: pd.DataFrame
    maximum: float

    def plot(self, ax: Axes | None = None, *, units: float = 2.0, label: str | None = None) -> Axes:
        """Draw the drop from the maximum, with a cut-off `units` down."""
        from mlecourse import plots

        values = self.loglik.index
        return plots.support(
            values, self.loglik, name=values.name, label=label or self.kind,
            maximum=self.maximum, units=units, ax=ax,
        )  # fmt: skip

    def __repr__(self) -> str:
        values = self.loglik.index
        return f"The {self.kind} of {values.name} from {values.min():.4g} to {values.max():.4g}"


@dataclass(repr=False)
class Grid:
    """The log-likelihood over two parameters, as `Fit.surface` returns it.

    Attributes
    ----------
    loglik : DataFrame
        The first parameter's values run down, and the second's across.
    maximum : float
        The log-likelihood at the estimate.

    Examples
    --------
    >>> model = mle.regression("y ~ 1", {"y": [2, 4, 4, 5, 7, 9]}, family="normal")
    >>> climbed = model.fit("nelder_mead", start=[3, 4])
    >>> ax = climbed.surface("Intercept", "sigma").plot(paths={"Nelder-Mead": climbed.search})
    """

    loglik: pd.DataFrame
    maximum: float
    positions: list[int]

    def plot(
        self,
        ax: Axes | None = None,
        *,
        units: Sequence[float] | float = 2.0,
        paths: Mapping[str, Result] | None = None,
    ) -> Axes:
        """Draw contours, the support regions `units` down, and the paths of fits' searches."""
        from mlecourse import plots

        x, y = self.loglik.axes
        lines = {name: search.path[:, self.positions] for name, search in (paths or {}).items()}
        return plots.surface(
            x, y, self.loglik, names=[x.name, y.name], maximum=self.maximum,
            units=units, paths=lines, ax=ax,
        )  # fmt: skip

    def __repr__(self) -> str:
        x, y = self.loglik.axes
        return f"The log-likelihood at {len(x)} values of {x.name} by {len(y)} of {y.name}"


def trace(peak: Peak, quantity: Quantity, values: ArrayLike | int, kind: str) -> Curve:
    """Follow the profile outwards from the peak in both directions."""
    ridge = Ridge(peak, quantity)
    if not ridge.se > 0:
        raise ValueError(f"`{quantity.name}` does not vary in this fit, so it has no {kind}.")
    grid = _grid(peak, quantity, values, MAX_POINTS)
    loglik, theta = np.full(len(grid), -np.inf), np.full((len(grid), len(peak.theta)), np.nan)
    order = np.argsort(grid)
    above = grid[order] >= ridge.top.value
    for outward in (order[above], order[~above][::-1]):
        last = ridge.top
        for i in outward:
            if stop := ridge.at(grid[i], last):
                last, loglik[i], theta[i] = stop, stop.loglik, ridge.surface.natural(stop.u)
    index = pd.Index(grid, name=quantity.name)
    params = pd.DataFrame(theta, index, quantity.parameters.index)
    return Curve(kind, pd.Series(loglik, index, name="loglik"), params, peak.loglik)


def _grid(peak: Peak, quantity: Quantity, values: ArrayLike | int, most: int) -> np.ndarray:
    """The values given, or that many between the quantity's limits."""
    if np.ndim(values):
        grid = np.array(values, dtype=float).ravel()
        if not 0 < len(grid) <= most or not np.isfinite(grid).all():
            raise ValueError(
                f"A grid takes from 1 to {most:,} finite values; this has {len(grid):,}."
            )
        return grid
    count, ridge = require_count("values", values, 2, most), Ridge(peak, quantity)
    near, far = (profile_limits(peak, quantity, drop)[0] - ridge.top.value for drop in (2.0, DEPTH))
    # A profile that levels off would otherwise squeeze the peak into a corner.
    reach = max(12 * ridge.se, 2 * np.abs(near[np.isfinite(near)]).max(initial=0.0))
    low, high = ridge.top.value + np.clip(far, -reach, reach)
    return np.linspace(low, high, count)


def survey(peak: Peak, names: tuple[str, str], values: Any, method: str) -> Grid:
    """The grid over two parameters, with the others maximized (`profile`) or held (`slice`)."""
    parameters = peak.surface.parameters
    pair = [parameters.position(name) for name in names]
    if pair[0] == pair[1] or set(pair) & set(peak.fixed):
        raise ValueError("A surface takes two different parameters, and neither may be fixed.")
    if method == "slice":
        peak = holding_others(peak, pair)
    sides: Any = (values, values) if np.isscalar(values) else values
    x, y = (
        _grid(peak, read_quantity(name, parameters, peak.theta), given, MAX_SIDE)
        for name, given in zip(names, sides, strict=True)
    )
    ridge = Ridge(peak, read_quantity(names[0], parameters, peak.theta))
    theta = np.tile(ridge.surface.natural(ridge.top.u), (len(x), len(y), 1))
    theta[..., pair[0]], theta[..., pair[1]] = x[:, None], y
    if len(ridge.surface.free) == 2:
        loglik = np.array([peak.surface.likelihood.values(row) for row in theta])
    else:
        loglik = _profiled(ridge.surface, ridge.top.u, ridge.axes, pair, theta)
    outside = ((theta < parameters.lower) | (theta > parameters.upper)).any(axis=-1)
    table = pd.DataFrame(
        np.where(outside, -np.inf, loglik), pd.Index(x, name=names[0]), pd.Index(y, name=names[1])
    )
    return Grid(table, peak.loglik, pair)


def _profiled(
    surface: Surface, top: np.ndarray, axes: np.ndarray, pair: list[int], theta: np.ndarray
) -> np.ndarray:
    """Maximize over the directions that leave both parameters alone, one row at a time."""
    moves = surface.mixture[pair] @ axes
    others = axes @ np.linalg.svd(moves)[2][2:].T
    columns = np.searchsorted(surface.free, pair)
    shift = (surface.scale.free(theta[..., surface.free]) - surface.unmixed(top))[..., columns]
    guesses = top + np.clip(shift, -1e300, 1e300) @ np.linalg.pinv(moves).T @ axes.T

    def climb_row(origins: np.ndarray, start: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        expand = surface.expander(axes)

        def across(w: np.ndarray, which: np.ndarray, floor: np.ndarray) -> Quadratic:
            return expand(origins[which] + w @ others.T, which, floor).along(others)

        found = climb(
            across, start, np.ones_like, max_reach=1e3, tolerance=1e-6, relative_step=np.inf
        )
        return found.x, np.nan_to_num(found.quadratic.value, nan=-np.inf, neginf=-np.inf)

    loglik = np.empty(theta.shape[:2])
    order = np.argsort(shift[:, 0, 0])
    above = shift[order, 0, 0] >= 0
    for outward in (order[above], order[~above][::-1]):
        w = np.zeros((theta.shape[1], others.shape[1]))
        for i in outward:
            w, loglik[i] = climb_row(guesses[i], w)
    return loglik
