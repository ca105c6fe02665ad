"""Gathers a formula's columns into a matrix, and refuses one of absurd size."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from mlecourse.regressions.matrix import Indicators, Matrix

MAX_COLUMNS = 5_000
MAX_CELLS = 500_000_000
CODED_LEVELS = 10
CODED_CELLS = 100_000


class ByLevel(NamedTuple):
    """A column with one value for each level of a factor, perhaps times a covariate."""

    indicators: Indicators
    per_level: np.ndarray

    def dense(self) -> np.ndarray:
        return self.indicators.times(self.per_level[None])[0]


def worth_coding(rows: int, levels: int) -> bool:
    """Whether totals by level beat products with a column for each level."""
    return levels >= CODED_LEVELS and rows * levels >= CODED_CELLS


def stack(columns: Sequence[Any], rows: int) -> Matrix:
    """Each column is a `ByLevel`, a value for each row, or one value for all."""
    factors = dict.fromkeys(c.indicators for c in columns if isinstance(c, ByLevel))
    plain = [j for j, column in enumerate(columns) if not isinstance(column, ByLevel)]
    # Each column lies whole in memory, which is the order in which the fit reads them.
    numbers = np.empty((len(plain), rows))
    for row, j in zip(numbers, plain, strict=True):
        row[:] = columns[j]
    if not factors:
        return Matrix(numbers)
    # A mix would spread an undefined value to every column, and hide which one has it.
    if not np.isfinite(
        numbers.sum() + sum(f.values.sum() for f in factors if f.values is not None)
    ):
        return stack([c.dense() if isinstance(c, ByLevel) else c for c in columns], rows)

    ends = np.cumsum([len(plain), *(factor.levels for factor in factors)])
    first = dict(zip(factors, ends, strict=False))
    mix = np.zeros((ends[-1], len(columns)))
    mix[np.arange(len(plain)), plain] = 1
    for j, column in enumerate(columns):
        if isinstance(column, ByLevel):
            begin = first[column.indicators]
            mix[begin : begin + len(column.per_level), j] = column.per_level
    return Matrix(numbers, list(factors), mix)


def refuse_absurd(rows: int, columns: float, levels: dict[str, int]) -> None:
    if columns > MAX_COLUMNS or columns * rows > MAX_CELLS:
        widest = max(levels, key=levels.__getitem__, default=None)
        cause = f" `{widest}` has {levels[widest]:,} levels." if widest else ""
        raise ValueError(
            f"The formula would need a matrix of {rows:,} rows by {columns:,.0f} columns "
            f"({8e-9 * columns * rows:,.1f} GB). The limits are {MAX_COLUMNS:,} columns "
            f"and {8e-9 * MAX_CELLS:.0f} GB.{cause}"
        )
