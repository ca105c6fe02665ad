"""Parameters drawn from the normal curve that approximates their sampling distribution."""

import numpy as np

from mlecourse.errors import UndefinedQuantity, require_count
from mlecourse.inference.information import Uncertainty
from mlecourse.likelihood import blocks
from mlecourse.quantity import Quantity

MAX_DRAWS = 10_000_000
#: The most numbers that one simulation may return (1.6 GB).
MAX_VALUES = 200_000_000


def require_draws(draws: int, width: int) -> int:
    return require_count("draws", draws, 1, min(MAX_DRAWS, MAX_VALUES // width))


def draw_parameters(uncertainty: Uncertainty, draws: int, rng: np.random.Generator) -> np.ndarray:
    """One draw a row. Bounded parameters are drawn on their log or logit scale."""
    peak, surface = uncertainty.peak, uncertainty.peak.surface
    spread = surface.unmixed((peak.axes @ uncertainty.mixing).T)
    # The Cholesky root, so that a seed gives the same draws whatever the units or order of rows.
    root = _triangular_root(spread)
    free = surface.unmixed(peak.u) + rng.standard_normal((draws, len(root))) @ root
    return surface.likelihood.ordered(surface.filled(surface.scale.natural(free)))


def _triangular_root(rows: np.ndarray) -> np.ndarray:
    """The Cholesky factor R with R'R = rows'rows, found without squaring anything."""
    root = np.asarray(np.linalg.qr(rows, mode="r"))
    return root * np.where(root.diagonal() < 0, -1.0, 1.0)[:, None]


def simulate(
    uncertainty: Uncertainty, quantity: Quantity, draws: int, rng: np.random.Generator
) -> np.ndarray:
    """The quantity at each draw of the parameters."""
    values = np.empty((require_draws(draws, len(quantity)), len(quantity)))
    for part in blocks(len(values), 100_000 // len(quantity.parameters)):
        values[part] = quantity.at(draw_parameters(uncertainty, len(values[part]), rng))
    return values


def percentiles(values: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """Quantiles of each column of draws. `shares` has a (lower, upper) row for each column."""
    if (undefined := np.isnan(values).any(axis=1)).any():
        raise UndefinedQuantity(
            f"The quantity is undefined at {undefined.sum():,} of the {len(values):,} draws, so "
            'their percentiles would mislead. Use `method="profile"`.'
        )
    largest = np.finfo(float).max / 4  # interpolating between infinities would give NaN
    columns = np.clip(values.T, -largest, largest)
    limits = np.array([np.quantile(c, share) for c, share in zip(columns, shares, strict=True)])
    return np.where(np.abs(limits) < 1e-12 * largest, limits, np.copysign(np.inf, limits))
