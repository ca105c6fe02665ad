"""Formulaic builds a formula's columns. A factor with many levels is encoded once for each."""

import warnings
from functools import cached_property, reduce
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from formulaic import FactorValues, ModelSpec, SimpleFormula
from formulaic.errors import DataMismatchWarning, FormulaicError
from formulaic.materializers import PandasMaterializer
from formulaic.materializers.types import EvaluatedFactor
from formulaic.parser.types import Factor
from interface_meta import override

from mlecourse.regressions.matrix import Indicators, Matrix
from mlecourse.regressions.simple_terms import SimpleTerms
from mlecourse.regressions.stacking import ByLevel, refuse_absurd, stack, worth_coding
from mlecourse.tables import Columns


class Materializer(PandasMaterializer):
    """Checks the size once the factors are known, before any of the matrix is built."""

    REGISTER_NAME = "mlecourse"
    REGISTER_INPUTS = ()
    data: dict[str, Any]

    @override
    def _init(self) -> None:
        # Formulaic looks each column up many times, which is slow in a DataFrame.
        self.data = {name: pd.Series(values, copy=False) for name, values in self.data.items()}

    @property
    @override
    def nrows(self) -> int:
        return int(self.params["rows"])

    @cached_property
    def coded(self) -> dict[str, tuple[Indicators, Any]]:
        """For each categorical factor, every row's code and the value that each code stands for."""
        found = {}
        for name, factor in self.factor_cache.items():
            if factor.metadata.kind is Factor.Kind.CATEGORICAL:
                codes, levels = pd.Series(factor.values.__wrapped__).factorize(
                    use_na_sentinel=False
                )
                found[name] = Indicators(codes, len(levels)), pd.Series(levels)
        return found

    @override
    def _build_model_matrix(self, spec: ModelSpec, drop_rows: Any) -> Any:
        if not spec.structure:
            levels = {name: indicators.levels for name, (indicators, _) in self.coded.items()}
            widths = ([float(levels.get(f.expr, 1)) for f in term.factors] for term in spec.formula)
            refuse_absurd(self.nrows, float(sum(map(np.prod, widths))), levels)
        return super()._build_model_matrix(spec, drop_rows)

    @override
    def _encode_evaled_factor(
        self, factor: EvaluatedFactor, spec: ModelSpec, drop_rows: Any, reduced_rank: bool = False
    ) -> dict[str, Any]:
        indicators, levels = self.coded.get(factor.expr, (None, None))
        if indicators is None or not worth_coding(self.nrows, indicators.levels):
            return super()._encode_evaled_factor(factor, spec, drop_rows, reduced_rank)
        short = factor.replace(values=FactorValues(levels, metadata=factor.metadata))
        columns = super()._encode_evaled_factor(short, spec, drop_rows, reduced_rank)
        return {name: ByLevel(indicators, np.asarray(c, float)) for name, c in columns.items()}

    @override
    def _get_columns_for_term(
        self, factors: list[dict[str, Any]], spec: ModelSpec, scale: float = 1
    ) -> dict[str, Any]:
        """In an interaction the widest factor stays coded, and the others multiply it."""
        widths = [sum(isinstance(column, ByLevel) for column in f.values()) for f in factors]
        if not any(widths):
            return super()._get_columns_for_term(factors, spec, scale)
        widest = widths.index(max(widths))
        columns, multiplied = {}, {}
        for backwards in product(*(factor.items() for factor in reversed(factors))):
            names, parts = map(list, zip(*reversed(backwards), strict=True))
            name, (indicators, per_level) = ":".join(names), parts.pop(widest)
            del names[widest]
            if parts and (key := tuple(names)) not in multiplied:
                dense = (
                    p.dense() if isinstance(p, ByLevel) else np.asarray(p, float) for p in parts
                )
                values = reduce(np.multiply, dense)
                multiplied[key] = Indicators(indicators.codes, indicators.levels, values)
            columns[name] = ByLevel(multiplied[key] if parts else indicators, scale * per_level)
        return columns

    @override
    def _combine_columns(self, cols: Any, spec: ModelSpec, drop_rows: Any) -> Any:
        return stack([values for _, values in cols], self.nrows)


def materialize(
    formula: SimpleFormula | SimpleTerms | ModelSpec, table: Columns
) -> tuple[Matrix, list[str], Any]:
    """The matrix of a formula, its columns' names, and what builds it for new data."""
    if not isinstance(formula, ModelSpec):
        simple = formula if isinstance(formula, SimpleTerms) else SimpleTerms(formula)
        if columns := simple.columns(table):
            return stack(list(columns.values()), table.rows), list(columns), simple
        formula = simple.formula
    with warnings.catch_warnings():
        warnings.simplefilter("error", DataMismatchWarning)
        try:
            built = Materializer(table, rows=table.rows).get_model_matrix(
                formula, output="numpy", na_action="ignore"
            )
        except DataMismatchWarning as warning:
            raise ValueError(str(warning).split(". They")[0] + ".") from None
        except FormulaicError as error:
            raise ValueError(str(error)) from error
    return built.__wrapped__, list(built.model_spec.column_names), built.model_spec
