"""Σ bend · x z′ over the rows of two matrices, which is most of the work in a large fit."""

import numpy as np

from mlecourse.regressions.matrix import Indicators, Matrix

#: The most numbers to keep in products of pairs of columns, which speed up batches of fits.
PAIR_CELLS = 2_000_000


class Products:
    """The sum for `count` fits at once, from blocks of the rows of `first` and `second`."""

    def __init__(self, first: Matrix, second: Matrix, count: int) -> None:
        self.first, self.second = first, second
        self.total = np.zeros((count, first.stored, second.stored))
        #: Blocks whose rows all have one bend. If the whole table does, its products are known.
        self.even: list[tuple[Matrix, np.ndarray]] = []

    def add(self, a: Matrix, b: Matrix, bend: np.ndarray, fits: slice) -> None:
        total = self.total[fits]
        if b.width == 1 and not b.factors:
            total += a.sums(bend)[:, :, None] * b.numbers[:, 0]
        elif a.width == 1 and not a.factors:
            total += a.numbers * b.sums(bend)[:, None, :]
        elif len(self.total) == 1 and a is b and "gram" in self.first.known and _is_even(bend[0]):
            self.even.append((a, bend))
        elif (
            len(bend) > 1
            and not (a.factors or b.factors)
            and total[0].size * self.first.width <= PAIR_CELLS
        ):
            key = "pairs" if b is a else b  # a matrix that held itself would be slow to free
            if key not in a.known:
                a.known[key] = (a.numbers[:, None] * b.numbers).reshape(-1, a.width)
            total += (bend @ a.known[key].T).reshape(total.shape)
        else:
            _add(a, b, bend, total)

    def result(self) -> np.ndarray:
        levels = [bend[0, 0] for _, bend in self.even]
        if sum(a.width for a, _ in self.even) == self.first.width and _is_even(np.array(levels)):
            self.total += levels[0] * stored_gram(self.first)
        else:
            for a, bend in self.even:
                _add(a, a, bend, self.total)
        return self.first.through_mix(self.second.through_mix(self.total).mT).mT


def _is_even(bend: np.ndarray) -> bool:
    """True at a start with no slopes, and at every step of a normal regression."""
    slack = 1e-12 * abs(bend[0])
    return bool(abs(bend[-1] - bend[0]) <= slack and np.ptp(bend) <= slack)


def gram(matrix: Matrix) -> np.ndarray:
    """Σ x x′ over the rows."""
    return matrix.through_mix(matrix.through_mix(stored_gram(matrix)).T)


def stored_gram(matrix: Matrix) -> np.ndarray:
    if "gram" not in matrix.known:
        if matrix.factors:
            total = np.zeros((1, matrix.stored, matrix.stored))
            _add(matrix, matrix, np.ones((1, matrix.width)), total)
            matrix.known["gram"] = total[0]
        else:
            matrix.known["gram"] = matrix.numbers @ matrix.numbers.T
    return matrix.known["gram"]


def _add(first: Matrix, second: Matrix, bend: np.ndarray, total: np.ndarray) -> None:
    """Add the products of the stored columns: numbers with numbers, and then each factor's."""
    a, b = first.numbers, second.numbers
    if first is second and len(a) > 24 and not first.factors and bend.min() >= 0:
        root = np.sqrt(bend)[:, None, :] * a
        total += root @ root.mT  # a matrix times its own transpose takes half the work
        return
    weighted = bend[:, None, :] * a
    if len(b) < 8:  # BLAS is quicker one column at a time when there are so few
        total[:, : len(a), : len(b)] += (b @ weighted[..., None])[..., 0]
    else:
        total[:, : len(a), : len(b)] += weighted @ b.T
    for span, factor in second.placed:
        total[:, : len(a), span] += factor.sums(weighted)
    for i, (span, factor) in enumerate(first.placed):
        if first is second:
            total[:, span, : len(a)] = total[:, : len(a), span].mT
        else:
            total[:, span, : len(b)] += factor.sums(bend[:, None, :] * b).mT
        for j, (across, other) in enumerate(second.placed):
            if first is second and j < i:
                total[:, span, across] = total[:, across, span].mT
            else:
                _add_table(factor, other, bend, total[:, span, across])


def _add_table(first: Indicators, second: Indicators, bend: np.ndarray, total: np.ndarray) -> None:
    """Add the totals of `bend` for each pair of levels."""
    terms, levels = second.scaled(bend), np.arange(first.levels)
    if first.codes is second.codes:
        total[:, levels, levels] += first.sums(terms)
    else:
        pairs = first.codes * second.levels + second.codes
        cells = Indicators(pairs, first.levels * second.levels, first.values)
        total += cells.sums(terms).reshape(total.shape)
