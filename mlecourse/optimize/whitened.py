"""Numerical derivatives along axes that whiten the curvature.

No single step size suits parameters near 1e-8 and 1e8, or a ridge a million times longer than it
is wide. So differences are taken along axes that are stretched and turned until a step along any
of them lowers the function by the same small amount. Units and correlations then do not matter.
"""

from collections.abc import Callable
from functools import cache, lru_cache

import numpy as np

from mlecourse.optimize.damped_newton import Size
from mlecourse.optimize.quadratic import Quadratic, has_peak, is_finite

#: ``values(points, which)`` maps points (problems, m, k) of problems `which` to (problems, m).
Values = Callable[[np.ndarray, np.ndarray], np.ndarray]


class Differences:
    """An `Expand` for a function without derivatives. It keeps each problem's axes up to date.

    No axis grows past a twentieth of ``size(x)``. `rough` takes cross-derivatives from one side
    only, which is cheap and good enough to steer by. Otherwise the differences are extrapolated,
    as a narrow, curved ridge requires.
    """

    def __init__(
        self, values: Values, axes: np.ndarray, size: Size, *, rough: bool = False
    ) -> None:
        self.values, self.axes, self.size, self.rough = values, axes.copy(), size, rough

    def __call__(self, x: np.ndarray, which: np.ndarray, floor: np.ndarray) -> Quadratic:
        count, k = x.shape
        if (new := which[-1] + 1 - len(self.axes)) > 0:  # these begin with the first one's axes
            self.axes = np.concatenate([self.axes, np.repeat(self.axes[:1], new, axis=0)])
        value = self.values(x[:, None, :], which)[:, 0]
        wanted = np.flatnonzero((value >= floor) & np.isfinite(value))
        if len(wanted) == count:
            return self._adapted(x, which, value)
        found = Quadratic(
            value, np.full((count, k), np.nan), np.zeros((count, k, k)), self.axes[which]
        )
        if len(wanted):
            found.put(wanted, self._adapted(x[wanted], which[wanted], value[wanted]))
        return found

    def _adapted(self, x: np.ndarray, which: np.ndarray, value: np.ndarray) -> Quadratic:
        """Take differences, again if the axes prove far too long or short, and whiten them."""
        drop = wanted_drop(value)[:, None]
        longest = self.size(x)[:, :, None] / 20
        resized = _capped(self.axes[which], longest)
        for _ in range(12):
            axes = resized
            local = differences(self.values, x, which, axes, rough=self.rough)
            # Where the function is straight, its slope is all there is to size an axis by.
            change = np.abs(local.curvature.diagonal(axis1=1, axis2=2))
            change = (change + 1e-5 * np.abs(local.gradient)) / drop
            suited = (change > 1e-3) & (change < 1e3)
            if suited.all():
                break
            stretch = np.where(np.isfinite(change), np.clip(change**-0.5, 1e-3, 1e3), 0.1)
            resized = _capped(axes * stretch[:, None, :], longest)
            if np.all(suited | np.isclose(resized, axes, rtol=0.5, atol=0).all(axis=1)):
                break

        if not self.rough:
            local = extrapolate(local, differences(self.values, x, which, 2 * axes))

        tint = np.abs(local.curvature / drop[:, :, None] - np.eye(x.shape[1])).sum(axis=2)
        if np.all(tint < 0.8):
            self.axes[which] = axes  # white enough already
            return local
        usable = is_finite(local)
        bends, directions = np.linalg.eigh(np.where(usable[:, None, None], local.curvature, 0.0))
        stretch = np.minimum(np.sqrt(drop / np.abs(bends)), 30.0)
        whitened = _capped(axes @ directions * stretch[:, None, :], longest)
        self.axes[which[usable]] = whitened[usable]
        return local


def _capped(axes: np.ndarray, longest: np.ndarray) -> np.ndarray:
    return axes / (np.abs(axes) / longest).max(axis=1, keepdims=True, initial=1.0)


def wanted_drop(value: np.ndarray) -> np.ndarray:
    """The second difference to aim for: far above rounding, far below where a quadratic fails."""
    return 1e-6 + 2e-9 * np.abs(value)


def differences(
    values: Values, x: np.ndarray, which: np.ndarray, axes: np.ndarray, *, rough: bool = False
) -> Quadratic:
    """Central differences at `x`, one step along each column of `axes`, from one call."""
    stencil = _stencil(x.shape[1], rough)
    return stencil.quadratic(values(x[:, None, :] + stencil.offsets @ axes.mT, which), axes)


class Stencil:
    """The centre, a step up and down each axis, and steps along each pair of axes.

    Each derivative is a weighted sum of the changes in height at a few of these points.
    """

    def __init__(self, k: int, rough: bool) -> None:
        unit, (first, second) = np.eye(k), np.triu_indices(k, 1)
        pairs = unit[first] + unit[second]
        self.offsets = np.vstack([np.zeros(k), unit, -unit, pairs] + ([] if rough else [-pairs]))
        up, down, both = 1 + np.arange(k), 1 + k + np.arange(k), 1 + 2 * k + np.arange(len(pairs))
        cross = [(up[first], 1.0), (up[second], 1.0), (both, -1.0)]
        if not rough:
            cross += [(down[first], 1.0), (down[second], 1.0), (both + len(pairs), -1.0)]
            cross = [(points, weight / 2) for points, weight in cross]

        # The first row is for the gradient, and the rest for the curvature.
        self.points = np.zeros((k + 1, k, len(cross)), dtype=int)
        self.weights = np.zeros(self.points.shape)
        for rows, columns, terms in (
            (0, up - 1, [(up, 0.5), (down, -0.5)]),
            (up, up - 1, [(up, -1.0), (down, -1.0)]),
            (first + 1, second, cross),
            (second + 1, first, cross),
        ):
            for term, (points, weight) in enumerate(terms):
                self.points[rows, columns, term], self.weights[rows, columns, term] = points, weight

    def quadratic(self, heights: np.ndarray, axes: np.ndarray | None) -> Quadratic:
        table = np.vecdot((heights - heights[:, :1]).take(self.points, axis=1), self.weights)
        return Quadratic(heights[:, 0].copy(), table[:, 0], table[:, 1:], axes)


_stencil = lru_cache(maxsize=16)(Stencil)


def coordinatewise(
    values: Values, x: np.ndarray, which: np.ndarray, steps: np.ndarray
) -> Quadratic:
    """Rough differences with one step along each coordinate, and the derivatives per unit."""
    stencil, steps = _stencil(x.shape[1], True), steps[:, None, :]
    local = stencil.quadratic(values(x[:, None, :] + stencil.offsets * steps, which), None)
    return Quadratic(
        local.value, local.gradient / steps[:, 0], local.curvature / (steps * steps.mT)
    )


def extrapolate(near: Quadratic, far: Quadratic) -> Quadratic:
    """Doubling the step quadruples a central difference's error, so most of it can be cancelled."""
    gradient, curvature = (
        4 * near.gradient - far.gradient / 2,
        4 * near.curvature - far.curvature / 4,
    )
    return near._replace(gradient=gradient / 3, curvature=curvature / 3)


def measure(values: Values, x: np.ndarray, axes: np.ndarray) -> tuple[Quadratic, float, bool]:
    """The quadratic at one point as exactly as can be, its relative error, and if that was easy."""
    x, axes, which, k = x[None], axes[None], np.zeros(1, dtype=int), len(x)
    stencil = _stencil(k, False)

    # Most functions are so smooth that doubling the step along the axes alone settles it.
    offsets = np.concatenate([stencil.offsets, 2 * stencil.offsets[1 : 2 * k + 1]])
    heights = values(x[:, None, :] + offsets @ axes.mT, which)
    value, gradient, curvature, _ = first = stencil.quadratic(heights, axes)
    up, down = (heights[0, -2 * k :] - value).reshape(2, k)
    bends = curvature[0].diagonal()
    error = np.abs((up + down) / (4 * bends) + 1).max(initial=0.0)
    # Unless the axes are independent, a small error along them is a large one in between.
    if error < 1e-5 and has_peak(curvature - np.diag(0.1 * bends))[0]:
        gradient = (4 * gradient - (up - down) / 4) / 3
        return Quadratic(value, gradient, curvature, axes), float(error), True

    @cache
    def at_step(power: int) -> Quadratic:
        return differences(values, x, which, axes * 2.0**power) if power else first

    def extrapolated(power: int) -> Quadratic:
        _, gradient, curvature, _ = extrapolate(at_step(power), at_step(power + 1))
        return Quadratic(value, gradient / 2.0**power, curvature / 4.0**power, axes)

    best, least = extrapolated(0), np.inf
    for power in (0, -2, 2, -4, 4, -6, 6, 8):
        local = extrapolated(power)
        error = disagreement(local.curvature[0], extrapolated(power + 1).curvature[0])
        if error < least:
            best, least = local, error
        if least < 1e-6:
            break
    return best, least, False


def disagreement(curvature: np.ndarray, other: np.ndarray) -> float:
    """The largest relative difference between two curvatures, in any direction if peaked."""
    gap = curvature - other
    if not np.isfinite(gap).all():
        return np.inf
    if has_peak(curvature[None])[0]:
        return float(np.abs(np.linalg.eigvals(np.linalg.solve(curvature, gap))).max())
    return float(np.abs(gap).max() / np.abs(curvature).max())


def derivatives(values: Values, x: np.ndarray, size: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The gradient and the Hessian at any point, peak or not, in the coordinates themselves."""
    expand = Differences(values, np.diag(1e-4 * size)[None], lambda _: size[None])
    expand(x[None], np.zeros(1, dtype=int), np.array([-np.inf]))
    axes = expand.axes[0]
    local = measure(values, x, axes)[0]
    inverse = np.linalg.inv(axes)
    return local.gradient[0] @ inverse, -inverse.T @ local.curvature[0] @ inverse
