"""A function near a point, and the steps that it suggests, for many problems at once."""

from contextlib import suppress
from typing import NamedTuple

import numpy as np
from scipy.linalg import blas, lapack

SMALLEST_PIVOT = 1e-14
#: For one matrix up to this size, NumPy's wrappers cost more than SciPy's bare LAPACK call. Much
#: larger ones would start SciPy's threads, which then compete with NumPy's.
SMALL = 50
DAMPINGS = np.append(0.0, 0.7 ** np.arange(120.0)[::-1])


class Quadratic(NamedTuple):
    """A function near a point: its value, gradient and curvature (the negative Hessian).

    With `axes`, the derivatives are taken along its columns instead of the coordinates.
    """

    value: np.ndarray
    gradient: np.ndarray
    curvature: np.ndarray
    axes: np.ndarray | None = None

    def take(self, which: np.ndarray | slice | int) -> "Quadratic":
        axes = None if self.axes is None else self.axes[which]
        return Quadratic(self.value[which], self.gradient[which], self.curvature[which], axes)

    def put(self, which: np.ndarray, other: "Quadratic") -> None:
        for mine, theirs in zip(self, other, strict=True):
            if isinstance(mine, np.ndarray):
                mine[which] = theirs

    def along(self, axes: np.ndarray) -> "Quadratic":
        """The same quadratics, with derivatives along the columns of `axes`."""
        change = axes if self.axes is None else np.linalg.solve(self.axes, axes)
        gradient = (self.gradient[:, None, :] @ change)[:, 0]
        return Quadratic(self.value, gradient, change.mT @ self.curvature @ change)

    def to_coordinates(self, step: np.ndarray) -> np.ndarray:
        return step if self.axes is None else (self.axes @ step[..., None])[..., 0]


def newton_step(local: Quadratic) -> tuple[np.ndarray, np.ndarray]:
    """The step C⁻¹g to each quadratic's peak, and g'C⁻¹g. Both are NaN where it has none."""
    step = solve_peaked(local.curvature, local.gradient[..., None])[..., 0]
    return step, np.vecdot(step, local.gradient)


def solve_peaked(curvature: np.ndarray, right: np.ndarray) -> np.ndarray:
    """C⁻¹ times `right` for each C that has a peak, and NaN for the others."""
    if len(curvature) == 1 and right.size:
        if (root := _root(curvature[0])) is None:
            return right * np.nan
        if len(root) <= SMALL:
            return lapack.dpotrs(root, right[0])[0][None]
        # One column at a time, which starts no threads.
        columns = [blas.dtrsv(root, blas.dtrsv(root, b, trans=1)) for b in right[0].T]
        return np.column_stack(columns)[None]
    peaked = has_peak(curvature)
    if all_of(peaked):
        with suppress(np.linalg.LinAlgError):
            return np.linalg.solve(curvature, right)
    peaked &= np.linalg.slogdet(curvature).sign > 0
    solution = np.full(right.shape, np.nan)
    solution[peaked] = np.linalg.solve(curvature[peaked], right[peaked])
    return solution


def has_peak(curvature: np.ndarray) -> np.ndarray:
    """Whether each matrix is positive definite by more than rounding."""
    if len(curvature) == 1 and curvature.size:
        return np.array([_root(curvature[0]) is not None])
    try:
        pivots = np.linalg.cholesky(curvature).diagonal(axis1=-2, axis2=-1) ** 2
    except np.linalg.LinAlgError:
        pivots = np.linalg.eigvalsh(np.where(np.isfinite(curvature), curvature, -1.0))
    return pivots.min(axis=-1, initial=np.inf) > SMALLEST_PIVOT * pivots.max(axis=-1, initial=0.0)


def inverse_root(curvature: np.ndarray) -> np.ndarray:
    """The upper triangular A with ``A @ A.T`` the inverse of one peaked curvature."""
    root = _root(curvature) if len(curvature) else curvature
    return _inverse_upper(np.linalg.cholesky(curvature).T if root is None else root)


def _inverse_upper(upper: np.ndarray) -> np.ndarray:
    """By halves, since NumPy's `inv` does not know a triangle and does eight times the work."""
    if len(upper) <= SMALL:
        return lapack.dtrtri(upper)[0] if len(upper) else upper
    inverse, half = np.zeros(upper.shape), len(upper) // 2
    inverse[:half, :half] = first = _inverse_upper(upper[:half, :half])
    inverse[half:, half:] = last = _inverse_upper(upper[half:, half:])
    inverse[:half, half:] = -first @ upper[:half, half:] @ last
    return inverse


def _root(curvature: np.ndarray) -> np.ndarray | None:
    """The upper Cholesky factor of one curvature, if it has a peak."""
    if len(curvature) <= SMALL:
        root, failed = lapack.dpotrf(curvature)
    else:
        try:
            root, failed = np.linalg.cholesky(curvature).T, False
        except np.linalg.LinAlgError:
            return None
    pivots = root.diagonal().tolist()
    is_sound = not failed and pivots[-1] > 0  # a NaN anywhere reaches the last pivot
    return root if is_sound and min(pivots) > SMALLEST_PIVOT**0.5 * max(pivots) else None


def damped_step(
    local: Quadratic, units: np.ndarray, radius: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The least damped step (C + λ)⁻¹g no longer than `radius`, and the gain it promises."""
    if local.axes is None:
        curvature = local.curvature * units[:, :, None] * units[:, None, :]
        gradient = local.gradient * units
    else:
        _, gradient, curvature, _ = local.along(units[:, None, :] * np.eye(units.shape[-1]))
    bends, directions = np.linalg.eigh(curvature)
    slopes = push = (gradient[:, None, :] @ directions)[:, 0]

    # At a saddle the gradient says nothing, so lean along the directions that curve upwards.
    at_saddle = slopes * slopes < -1e-8 * bends
    if any_of(at_saddle.ravel()):
        push = np.where(at_saddle, np.copysign(bends * radius[:, None], slopes), slopes)

    dampings = (length_of(push) / radius)[:, None, None] * DAMPINGS[:, None]
    steps = push[:, None, :] / (np.abs(bends)[:, None, :] + dampings + 1e-300)
    least = (length_of(steps) <= 1.0001 * radius[:, None]).argmax(axis=-1)
    step = steps[np.arange(len(steps)), least]
    promised = np.vecdot(step, slopes - bends * step / 2)
    return units * (directions @ step[..., None])[..., 0], promised


def is_finite(local: Quadratic) -> np.ndarray:
    return np.isfinite(local.value + local.gradient.sum(axis=-1) + local.curvature.sum(axis=(1, 2)))


def length_of(vectors: np.ndarray) -> np.ndarray:
    return np.sqrt(np.vecdot(vectors, vectors))


# On short arrays these are several times quicker than the methods.
def all_of(flags: np.ndarray) -> bool:
    return all(flags.tolist())


def any_of(flags: np.ndarray) -> bool:
    return any(flags.tolist())
