"""The columns of one right-hand side, for the fitted rows and for any others."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from formulaic import SimpleFormula

from mlecourse.errors import listed, rows_where
from mlecourse.regressions.formulas import as_categories, parse
from mlecourse.regressions.materializing import materialize
from mlecourse.regressions.matrix import Matrix
from mlecourse.regressions.stacking import MAX_CELLS
from mlecourse.tables import Columns, plain


@dataclass
class Design:
    """`recipe` is what builds the same columns for other rows."""

    formula: SimpleFormula
    recipe: Any
    names: list[str]
    matrix: Matrix
    #: 1 where the family replaces the intercept, else 0.
    skipped: int
    table: Columns

    @classmethod
    def build(
        cls,
        formula: SimpleFormula,
        table: Columns,
        index: pd.Index,
        weights: np.ndarray | None,
        intercept: bool,
    ) -> "Design":
        if not intercept and "1" not in list(formula):
            formula = SimpleFormula([*parse("1"), *formula])
        matrix, names, recipe = _as_if_repeated(formula, table, weights)
        for position in np.flatnonzero(~np.isfinite(matrix.numbers.sum(axis=1))):
            column = matrix.numbers[position]
            where = rows_where(~np.isfinite(column), index)
            raise ValueError(
                f"`{names[position]}` is {column.sum()} in {where}. "
                "Look for the log of zero or of a negative number, or a division by zero."
            )
        skipped = int(not intercept)
        return cls(
            formula, recipe, names[skipped:], matrix.select(slice(skipped, None)), skipped, table
        )

    @property
    def factors(self) -> list[str]:
        """The columns that `C()` takes as they stand."""
        found = (as_categories(factor) for term in self.formula for factor in term.factors)
        return [name for name in found if name]

    def at(self, table: pd.DataFrame) -> Matrix:
        """The same columns for other rows, with the fitted data's levels, centring and knots."""
        # Two fitted rows come along as witnesses: their columns must not depend on the company.
        ends = self.table.frame.iloc[[0, -1]][table.columns]
        joined = pd.concat([table, ends], ignore_index=True)
        # Categories that these rows happen to lack must stay.
        both = Columns(
            {n: c.array if c.dtype == "category" else plain(c) for n, c in joined.items()},
            len(joined),
        )
        matrix = materialize(self.recipe, both)[0].select(slice(self.skipped, None))
        here, there = matrix.take([-2, -1]).dense(), self.matrix.take([0, -1]).dense()
        moved = ~np.isclose(here, there, rtol=1e-9, atol=0).all(axis=1)
        if moved.any():
            raise ValueError(
                f"{listed(np.array(self.names)[moved])} depends on the other rows, so it would "
                "change its meaning here. Use `center()` or `scale()`, which remember the fitted "
                "data, or add it to the table as a column."
            )
        if (bad := ~np.isfinite(matrix.numbers).all(axis=1)).any():
            raise ValueError(f"{listed(np.array(self.names)[bad])} is undefined at these values.")
        return matrix.take(slice(0, len(table)))


def _as_if_repeated(
    formula: SimpleFormula, table: Columns, weights: np.ndarray | None
) -> tuple[Matrix, list[str], Any]:
    """Centring and knots are learnt from the data, so they have to see the weights."""
    matrix, names, recipe = materialize(formula, table)
    if weights is None or not getattr(recipe, "transform_state", None):
        return matrix, names, recipe
    if weights.sum() * len(matrix) > MAX_CELLS / 10:
        raise ValueError(
            f"{listed(recipe.transform_state)} would have to be worked out on {weights.sum():,.0f} "
            "repeated rows. Add it to the table as a column instead."
        )
    repeated = table.take(np.repeat(np.arange(table.rows), weights.astype(int)))
    return materialize(materialize(formula, repeated)[2], table)
