"""The likelihood of a regression: a family, its outcomes and its linear predictors."""

import copy
from typing import Self

import numpy as np
import pandas as pd

from mlecourse.families.base import Family, Rows
from mlecourse.likelihood import Likelihood
from mlecourse.parameters import Parameters
from mlecourse.regressions.censoring import censor_like
from mlecourse.regressions.chain_rule import ChainRule, Linear
from mlecourse.regressions.design import Design
from mlecourse.regressions.matrix import Matrix
from mlecourse.regressions.stacking import MAX_CELLS
from mlecourse.regressions.surface import FamilySurface
from mlecourse.tables import Columns

ONE = Matrix(np.ones((1, 1)))


class FamilyLikelihood(Likelihood):
    """`observed` holds the outcome, with `event` or `trials`; `table` the columns in use."""

    has_derivatives = True

    def __init__(
        self,
        family: Family,
        observed: Rows,
        designs: dict[str, Design],
        offset: np.ndarray | None,
        weights: np.ndarray | None,
        table: Columns,
        data: pd.DataFrame,
    ) -> None:
        self.family, self.designs, self.weights = family, designs, weights
        self.table, self.data, self.index = table, data, data.index
        self.parameters = self._name_parameters()
        self.positive = self.parameters.lower == 0
        matrices = {kind: design.matrix for kind, design in designs.items()}
        self._observe(observed, self.linear(matrices, offset))

    def _observe(self, observed: Rows, predictors: list[Linear]) -> None:
        self.observed, self.rows = observed, self.family.prepare(observed)
        self.chain = ChainRule(self.family, self.rows, predictors)

    def _name_parameters(self) -> Parameters:
        taken = {name for design in self.designs.values() for name in design.names}
        names, lower = [], []
        for predictor in self.family.predictors:
            if design := self.designs.get(predictor.kind):
                new = [predictor.name + name for name in design.names]
            else:  # a covariate keeps its name, and the family's parameter gives way
                clash = predictor.name in taken
                new = [f"{self.family.name}:{predictor.name}" if clash else predictor.name]
            names += new
            lower += [0.0 if predictor.kind == "positive" else -np.inf] * len(new)
        if len(set(names)) < len(names):
            twice = next(name for name in names if names.count(name) > 1)
            raise ValueError(f"Two parameters would both be called `{twice}`. Rename the column.")
        upper = np.full(len(names), np.inf)
        return Parameters(names, np.array(lower), upper, family=self.family.name)

    def linear(self, matrices: dict[str, Matrix], offset: np.ndarray | None) -> list[Linear]:
        """The family's predictors, for the fitted rows or for any others."""
        predictors: list[Linear] = []
        first = 0
        for predictor in self.family.predictors:
            matrix = matrices.get(predictor.kind, ONE)
            span, first = slice(first, first + len(matrix)), first + len(matrix)
            predictors.append(Linear(span, matrix, None if predictors else offset))
        return predictors

    def coefficients(self, theta: np.ndarray) -> np.ndarray:
        """The parameters as the predictors take them, with positive ones logged."""
        coefficients = theta.copy()
        coefficients[..., self.positive] = np.log(theta[..., self.positive])
        return coefficients

    def values(self, theta: np.ndarray) -> np.ndarray:
        return self.chain.values(self.coefficients(theta), self.weights)

    def derivatives(self, theta: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        local = self.chain.expand(self.coefficients(theta)[None], self.weights).take(0)
        slope = np.where(self.positive, 1 / theta, 1.0)
        curvature = local.curvature + np.diag(local.gradient * self.positive)
        return local.gradient * slope, -curvature * np.outer(slope, slope)

    def evidence(self) -> list[np.ndarray]:
        y, *others = self.observed.values()
        outcome = y if self.family.levels is None else np.array(self.family.levels)[y.astype(int)]
        return [outcome, *(c for c in (*others, self.weights) if c is not None and (c != 1).any())]

    def etas(self, theta: np.ndarray) -> list[np.ndarray]:
        """The predictors of the fitted rows, the first with a value for every row."""
        first, *others = (eta(self.coefficients(theta)[None]) for eta in self.chain.predictors)
        return [np.broadcast_to(first, (1, len(self.index))), *others]

    def ordered(self, theta: np.ndarray) -> np.ndarray:
        return self.family.order(theta)

    def surface(self, held: dict[int, float]) -> FamilySurface:
        return FamilySurface(self, held)

    def on_rows(self, rows: np.ndarray, weights: np.ndarray | None = None) -> Self:
        other = copy.copy(self)
        other.weights, other.index, other.table = weights, self.index[rows], self.table.take(rows)
        other.observed = {name: column[rows] for name, column in self.observed.items()}
        other.chain = self.chain.on_rows(rows)
        other.rows = other.chain.rows
        return other

    def resampled(self, counts: np.ndarray) -> Self:
        rows = np.flatnonzero(counts)
        return self.on_rows(rows, counts[rows].astype(float))

    def redrawn(self, rng: np.random.Generator, theta: np.ndarray) -> Self:
        if self.weights is not None:  # each of a row's observations gets an outcome of its own
            if self.n * len(theta) > MAX_CELLS / 10:
                raise ValueError(
                    f"The weights add up to {self.n:,} outcomes, too many to simulate."
                )
            rows = np.repeat(np.arange(len(self.index)), self.weights.astype(int))
            return self.on_rows(rows).redrawn(rng, theta)
        drawn = self.family.draw(rng, self.rows, *self.etas(theta))
        observed = {**self.observed, "y": drawn[0].astype(float)}
        if "event" in observed:
            observed["y"], observed["event"] = censor_like(
                rng, observed["y"], self.observed["y"], self.observed["event"]
            )
        other = copy.copy(self)
        other._observe(observed, list(self.chain.predictors))
        return other
