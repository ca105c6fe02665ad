"""Turns a design's columns into uncorrelated ones of equal size.

The search then cannot tell dollars from thousands, or years from centred years, and the
information matrix stays well conditioned however the covariates were measured.
"""

from dataclasses import dataclass

import numpy as np

from mlecourse.likelihood import blocks
from mlecourse.optimize.quadratic import inverse_root
from mlecourse.regressions.matrix import Matrix
from mlecourse.regressions.products import gram, stored_gram

#: Columns are dependent when a combination of them is this much smaller than they are.
DEPENDENT = 1e-7
#: With fewer cells than this, rewriting the columns costs next to nothing.
LARGE = 100_000
#: Whitening by a mix magnifies rounding by the variance inflation factor. A rare first level
#: inflates a factor's dummies, and they are far more costly to rewrite, so they are allowed more.
MAX_INFLATION = 1e4
MAX_FACTOR_INFLATION = 1e6


class DependentColumns(Exception):
    """Raised with the positions of columns that are combinations of one another."""


@dataclass
class Whitened:
    """``matrix`` is ``basis.T @ original``, so coefficients on the original are ``basis @ u``."""

    matrix: Matrix
    basis: np.ndarray
    #: What centring took off each new column, where there is no intercept to absorb that.
    shift: np.ndarray


def whiten(matrix: Matrix, centre: bool, unit: float) -> Whitened:
    """Give each column a mean square of `unit`². With `centre`, other parameters absorb means."""
    if len(matrix) * matrix.width >= LARGE:
        found = _by_mixing(matrix, centre, unit, MAX_INFLATION)
        if found := found or _numbers_first(matrix, centre, unit):
            return found
    return _by_rewriting(matrix.dense(), centre, unit)


def _by_mixing(matrix: Matrix, centre: bool, unit: float, limit: float) -> Whitened | None:
    """Leave the data as they are, if the columns are far enough from dependent to allow it."""
    full = matrix.after_ones() if centre else matrix
    # Each new column is orthogonal to those before it. So a first column of ones centres the rest,
    # and dummies that come first, being orthogonal already, leave the mix sparse.
    order = np.argsort(-full.levels() * (not centre), kind="stable")
    root = np.empty((len(full), len(full)))
    try:
        root[order] = inverse_root(gram(full)[order][:, order])
    except np.linalg.LinAlgError:
        return None
    kept, size = slice(int(centre), None), unit * np.sqrt(matrix.width)
    white = full.mixed(size * root[:, kept])
    assert white.mix is not None
    per_unit = white.mix / size
    inflation = stored_gram(full).diagonal() * np.vecdot(per_unit, per_unit)
    if not inflation.max() < limit:
        return None
    return Whitened(white, size * root[kept, kept], -size * root[0, kept] * centre)


def _numbers_first(matrix: Matrix, centre: bool, unit: float) -> Whitened | None:
    """Rewrite awkward covariates, such as a year and its square, and keep the factors coded."""
    if matrix.mix is None or not matrix.factors:
        return None
    by_level = matrix.mix[len(matrix.numbers) :]
    plain = np.flatnonzero(matrix.levels() == 0)
    try:
        head = _by_rewriting(matrix.select(plain).dense(), centre, 1.0)
    except DependentColumns:  # the other columns may have a part in it too
        return None
    basis, shift = np.eye(len(matrix)), np.zeros(len(matrix))
    basis[np.ix_(plain, plain)], shift[plain] = head.basis, head.shift
    mix = np.vstack([np.eye(len(matrix))[plain], by_level])
    rewritten = Matrix(head.matrix.numbers, matrix.factors, mix)
    rest = _by_mixing(rewritten, centre, unit, MAX_FACTOR_INFLATION)
    return rest and Whitened(rest.matrix, basis @ rest.basis, shift @ rest.basis + rest.shift)


def _by_rewriting(columns: np.ndarray, centre: bool, unit: float) -> Whitened:
    p, n = columns.shape
    if not p:
        return Whitened(Matrix(columns), np.eye(0), np.zeros(0))
    has_intercept = not centre and bool((columns[0] == 1).all())
    means = columns.mean(axis=1) * (centre or has_intercept)
    means[0] *= not has_intercept
    centred = columns - means[:, None]
    products = centred @ centred.T
    spread = np.sqrt(products.diagonal())
    # What is left of a constant column after centring is rounding, and must not be magnified.
    spread = np.where(spread > 1e-13 * np.sqrt(n) * np.abs(means), spread, np.inf)
    squares, directions = np.linalg.eigh(products / np.outer(spread, spread))
    if squares[0] < 1e-9:  # squaring has lost too many digits to judge by
        triangle = np.linalg.qr(centred.T / spread, mode="r")
        _, singular, transposed = np.linalg.svd(triangle)
        squares, directions = np.append(singular, np.zeros(p - len(singular))) ** 2, transposed.T
    if (null := squares < DEPENDENT**2).any():
        raise DependentColumns(np.flatnonzero(np.linalg.norm(directions[:, null], axis=1) > 1e-5))

    basis = directions * (unit * np.sqrt(n / squares)) / spread[:, None]
    for rows in blocks(n, 4_000):
        centred[:, rows] = basis.T @ centred[:, rows]
    if has_intercept:
        basis[0] -= means @ basis
    return Whitened(Matrix(centred), basis, (means * centre) @ basis)
