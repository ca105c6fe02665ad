"""From a family's derivatives to the coefficients', for every family and many fits at once.

With η = Xβ, the score is X′(∂ℓ/∂η) and the information X′(−∂²ℓ/∂η²)X. A family with several
predictors has one such block for each pair of them.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from mlecourse.families.base import Family, Rows
from mlecourse.likelihood import BLOCK, blocks
from mlecourse.optimize.quadratic import Quadratic
from mlecourse.regressions.matrix import Matrix
from mlecourse.regressions.products import Products

ROW_BLOCK = 8_000
SHORT_BLOCK = 2_000


@dataclass
class Linear:
    """One predictor: the columns of `matrix` times ``coefficients[span]``, plus `offset`."""

    span: slice
    matrix: Matrix
    offset: np.ndarray | None = None

    def __call__(self, coefficients: np.ndarray) -> np.ndarray:
        return self.at(self.stored(coefficients))

    def stored(self, coefficients: np.ndarray) -> np.ndarray:
        """The coefficients of the stored columns, which serve for any block of rows."""
        return self.matrix.to_stored(coefficients[:, self.span])

    def at(self, stored: np.ndarray) -> np.ndarray:
        eta = self.matrix.stored_times(stored)
        return eta if self.offset is None else eta + self.offset

    def paired(self, coefficients: np.ndarray) -> np.ndarray:
        """The predictor of each row of `coefficients` at its own row of the data, as a column."""
        eta = np.vecdot(coefficients[:, self.span], self.matrix.dense().T)
        return (eta if self.offset is None else eta + self.offset)[:, None]

    def on_rows(self, rows: slice | np.ndarray, taken: Matrix | None = None) -> "Linear":
        """`taken` is the matrix on those rows, if that is at hand."""
        offset = self.offset if self.offset is None or len(self.offset) == 1 else self.offset[rows]
        return Linear(self.span, self.matrix.take(rows) if taken is None else taken, offset)


class ChainRule:
    """Sums a family's terms over the rows, in blocks small enough to stay in the cache."""

    def __init__(self, family: Family, rows: Rows, predictors: Sequence[Linear]) -> None:
        self.family, self.rows, self.predictors = family, rows, predictors
        self.n = len(rows["y"])
        self._parts: dict[int, list[tuple[slice, ChainRule]]] = {}

    def on_rows(self, rows: slice | np.ndarray) -> "ChainRule":
        some = {name: column[rows] for name, column in self.rows.items()}
        # Predictors that share a matrix go on sharing it.
        taken = {matrix: matrix.take(rows) for matrix in {eta.matrix for eta in self.predictors}}
        predictors = [eta.on_rows(rows, taken[eta.matrix]) for eta in self.predictors]
        return ChainRule(self.family, some, predictors)

    def _terms(self, stored: list[np.ndarray], problems: slice) -> Iterator[Any]:
        pairs = zip(self.predictors, stored, strict=True)
        return self.family.expand(self.rows, *[eta.at(some[problems]) for eta, some in pairs])

    def _blocks(self, count: int) -> Iterator[tuple[slice, slice, "ChainRule"]]:
        # A batch of fits, or a wide table, takes fewer rows at a time.
        is_wide = len(self.predictors[0].matrix.numbers) > 100
        height = min(self.n, SHORT_BLOCK if count > 2 or is_wide else ROW_BLOCK)
        if height < self.n and height not in self._parts:
            self._parts[height] = [(rows, self.on_rows(rows)) for rows in blocks(self.n, height)]
        for rows, part in self._parts.get(height, [(slice(0, self.n), self)]):
            for problems in blocks(count, BLOCK // height):
                yield problems, rows, part

    def values(self, coefficients: np.ndarray, weights: np.ndarray | None) -> np.ndarray:
        total = np.zeros(len(coefficients))
        stored = [eta.stored(coefficients) for eta in self.predictors]
        for problems, rows, part in self._blocks(len(coefficients)):
            loglik = next(part._terms(stored, problems))
            total[problems] += loglik.sum(axis=1) if weights is None else loglik @ weights[rows]
        total[np.isnan(total)] = -np.inf
        return total

    def expand(self, coefficients: np.ndarray, weights: np.ndarray | None) -> Quadratic:
        """Log-likelihood, score and information in one pass. `weights` may have a row per fit."""
        count, matrices = len(coefficients), [eta.matrix for eta in self.predictors]
        value, sums = np.zeros(count), [np.zeros((count, matrix.stored)) for matrix in matrices]
        products: dict[tuple[int, int], Products] = {}
        if weights is not None:
            weights = np.broadcast_to(weights, (count, self.n))
        # A bootstrap's fits all begin at one point, and then differ only in their weights.
        same = count > 1 and (coefficients == coefficients[0]).all()
        stored = [eta.stored(coefficients) for eta in self.predictors]
        for problems, rows, part in self._blocks(count):
            if not same or problems.start == 0:
                loglik, slopes, bends = part._terms(stored, slice(1) if same else problems)
            w = None if weights is None else weights[problems, rows]
            value[problems] += loglik.sum(axis=1) if w is None else np.vecdot(loglik, w)
            for total, eta, slope in zip(sums, part.predictors, slopes, strict=True):
                total[problems] += eta.matrix.sums(slope if w is None else slope * w)
            for (i, j), bend in bends.items():
                if (i, j) not in products:
                    products[i, j] = Products(matrices[i], matrices[j], count)
                if w is not None:
                    bend = bend * w
                elif np.shape(bend) != loglik.shape:
                    bend = np.broadcast_to(bend, loglik.shape)
                products[i, j].add(
                    part.predictors[i].matrix, part.predictors[j].matrix, bend, problems
                )

        pairs = zip(matrices, sums, strict=True)
        score = np.concatenate([matrix.through_mix(total) for matrix, total in pairs], axis=1)
        information = np.zeros((*score.shape, score.shape[1]))
        for (i, j), product in products.items():
            one, other = self.predictors[i].span, self.predictors[j].span
            information[:, one, other] = block = product.result()
            if i != j:
                information[:, other, one] = block.mT
        return Quadratic(value, score, information)

    def _slopes(self, coefficients: np.ndarray) -> Iterator[tuple[slice, Linear, np.ndarray]]:
        stored = [eta.stored(coefficients[None]) for eta in self.predictors]
        for problems, rows, part in self._blocks(1):
            terms = part._terms(stored, problems)
            next(terms)
            for eta, slope in zip(part.predictors, next(terms), strict=True):
                yield rows, eta, slope

    def gradient(self, coefficients: np.ndarray, weights: np.ndarray | None) -> np.ndarray:
        """The score alone, for the optimizers that need no information."""
        score = np.zeros(len(coefficients))
        for rows, eta, slope in self._slopes(coefficients):
            sums = eta.matrix.sums(slope if weights is None else slope * weights[rows])
            score[eta.span] += eta.matrix.through_mix(sums)[0]
        return score

    def scores(self, coefficients: np.ndarray) -> np.ndarray:
        """Each row's own score."""
        scores = np.empty((len(coefficients), self.n))
        for rows, eta, slope in self._slopes(coefficients):
            np.multiply(slope, eta.matrix.dense(), out=scores[eta.span, rows])
        return scores.T

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "_parts": {}}  # quicker to rebuild than to send
