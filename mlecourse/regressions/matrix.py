"""The columns of a linear predictor, stored so that products with them are quick."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate, pairwise
from math import prod
from typing import Any

import numpy as np
from scipy import sparse


@dataclass(eq=False)
class Indicators:
    """A column for each level, which is 1 (or `values`) in that level's rows and 0 elsewhere."""

    codes: np.ndarray
    levels: int
    values: np.ndarray | None = None

    def scaled(self, terms: np.ndarray) -> np.ndarray:
        return terms if self.values is None else terms * self.values

    def times(self, coefficients: np.ndarray) -> np.ndarray:
        return self.scaled(coefficients.take(self.codes, axis=1))

    def sums(self, terms: np.ndarray) -> np.ndarray:
        """Each level's total of `terms`, whose last axis runs over the rows."""
        flat = self.scaled(terms).reshape(-1, len(self.codes))
        totals = np.zeros((len(flat), self.levels))
        for total, one in zip(totals, flat, strict=True):
            np.add.at(total, self.codes, one)
        return totals.reshape(*terms.shape[:-1], self.levels)


@dataclass(eq=False)
class Matrix:
    """The model's columns are ``mix.T @ stored``, or without `mix` the stored ones themselves.

    The stored columns are the rows of `numbers`, and then each factor's indicators. Contrasts and
    whitening go into `mix`, so a pass over the data costs the same however many levels there are.
    A matrix that is one observation wide stands for the same values in every row.
    """

    numbers: np.ndarray
    factors: Sequence[Indicators] = ()
    mix: np.ndarray | None = None
    #: Products of the stored columns that have been worked out. Every mix of them shares these.
    known: dict[Any, np.ndarray] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.numbers) if self.mix is None else self.mix.shape[1]

    @property
    def width(self) -> int:
        return self.numbers.shape[1]

    @property
    def stored(self) -> int:
        return len(self.numbers if self.mix is None else self.mix)

    @cached_property
    def placed(self) -> list[tuple[slice, Indicators]]:
        """Each factor, after its place among the stored columns."""
        ends = accumulate((factor.levels for factor in self.factors), initial=len(self.numbers))
        return [(slice(*e), factor) for e, factor in zip(pairwise(ends), self.factors, strict=True)]

    @cached_property
    def _quick_mix(self) -> Any:
        """The mix of a wide factor is mostly zeros."""
        assert self.mix is not None
        is_sparse = len(self) > 100 and np.count_nonzero(self.mix) < self.mix.size / 20
        return sparse.csr_array(self.mix) if is_sparse else self.mix

    def take(self, rows: Any) -> "Matrix":
        """The same columns for some of the observations."""
        if self.width == 1:
            return self
        some = self.numbers[:, rows] if isinstance(rows, slice) else self.numbers.take(rows, axis=1)
        # Shared codes stay shared, since that is how a factor is known to meet itself.
        codes = {id(factor.codes): factor.codes[rows] for factor in self.factors}
        factors = [
            Indicators(codes[id(f.codes)], f.levels, None if f.values is None else f.values[rows])
            for f in self.factors
        ]
        return Matrix(some, factors, self.mix)

    def select(self, columns: slice | np.ndarray) -> "Matrix":
        if self.mix is None:
            return Matrix(self.numbers[columns])
        return Matrix(self.numbers, self.factors, self.mix[:, columns], self.known)

    def mixed(self, basis: np.ndarray) -> "Matrix":
        """The columns ``basis.T @ self``, without touching the data."""
        mix = basis if self.mix is None else self._quick_mix @ basis
        return Matrix(self.numbers, self.factors, mix, self.known)

    def after_ones(self) -> "Matrix":
        """A column of ones, and then these."""
        numbers = np.vstack([np.ones(self.width), self.numbers])
        if self.mix is None:
            return Matrix(numbers)
        mix = np.pad(self.mix, (1, 0))
        mix[0, 0] = 1
        return Matrix(numbers, self.factors, mix)

    def levels(self) -> np.ndarray:
        """For each column, how many levels its factor has; zero for plain numbers."""
        levels = np.zeros(len(self), dtype=int)
        if self.mix is not None:
            for span, factor in self.placed:
                levels[self.mix[span].any(axis=0)] = factor.levels
        return levels

    def dense(self) -> np.ndarray:
        """One row for each column."""
        return self.numbers if self.mix is None else self.times(np.eye(len(self)))

    def times(self, coefficients: np.ndarray) -> np.ndarray:
        """The combination of the columns that each row of `coefficients` gives."""
        return self.stored_times(self.to_stored(coefficients))

    def to_stored(self, coefficients: np.ndarray) -> np.ndarray:
        return coefficients if self.mix is None else coefficients @ self.mix.T

    def stored_times(self, stored: np.ndarray) -> np.ndarray:
        if not self.factors:
            return stored @ self.numbers
        total = stored[:, : len(self.numbers)] @ self.numbers
        for span, factor in self.placed:
            total += factor.times(stored[:, span])
        return total

    def sums(self, terms: np.ndarray) -> np.ndarray:
        """Σ term · x over the observations, for each row of `terms` and each *stored* column."""
        if self.width == 1:
            terms = terms.sum(axis=1, keepdims=True)
        plain = terms @ self.numbers.T
        return np.hstack([plain, *(f.sums(terms) for f in self.factors)]) if self.factors else plain

    def through_mix(self, sums: np.ndarray) -> np.ndarray:
        """From the stored columns to the model's, along the last axis."""
        if self.mix is None:
            return sums
        flat = sums.reshape(prod(sums.shape[:-1]), self.stored)
        return (flat @ self._quick_mix).reshape(*sums.shape[:-1], len(self))

    def __getstate__(self) -> dict[str, Any]:
        # Products of pairs are quicker to work out again than to send to a worker.
        return {**self.__dict__, "known": {k: v for k, v in self.known.items() if k == "gram"}}
