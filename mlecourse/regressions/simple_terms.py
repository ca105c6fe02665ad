"""The columns of an everyday formula, for which formulaic would take longer than the fit does.

Each term may multiply numbers by at most one factor. Formulaic still parses the formula and
evaluates its arithmetic, and the tests hold these columns and their names to formulaic's own.
"""

import re
from dataclasses import dataclass, field
from functools import reduce
from typing import Any

import numpy as np
import pandas as pd
from formulaic import SimpleFormula
from formulaic.parser.types import Factor
from formulaic.transforms import TRANSFORMS
from formulaic.utils.stateful_transforms import stateful_eval

from mlecourse.regressions.formulas import as_categories
from mlecourse.regressions.matrix import Indicators
from mlecourse.regressions.stacking import ByLevel, refuse_absurd, worth_coding
from mlecourse.tables import Columns

#: These learn nothing from the data, unlike `center` or `poly`.
ARITHMETIC = {name: TRANSFORMS[name] for name in ("I", "log", "log2", "log10", "exp", "np")}


@dataclass
class SimpleTerms:
    """A formula, and the levels that its factors had in the first table."""

    formula: SimpleFormula
    levels: dict[str, pd.Index] = field(default_factory=dict)

    def columns(self, table: Columns) -> dict[str, Any] | None:
        """The columns by name, or None if the formula is not so simple."""
        factors = {factor.expr: factor for term in self.formula for factor in term.factors}
        if not all(_is_simple(factor) for factor in factors.values()) or "Intercept" in factors:
            return None
        values = {name: self._evaluate(factor, table) for name, factor in factors.items()}
        terms = [[factor.expr for factor in term.factors] for term in self.formula]
        if any(v is None for v in values.values()) or any(
            sum(name in self.levels for name in term) > 1 for term in terms
        ):
            return None
        counts = {name: len(levels) for name, levels in self.levels.items()}
        refuse_absurd(
            table.rows, sum(max(counts.get(n, 1) for n in term) for term in terms), counts
        )

        columns: dict[str, Any] = {}
        spanned = set()
        for term in terms:
            numbers = [name for name in term if name not in self.levels and name != "1"]
            product = reduce(np.multiply, (values[name] for name in numbers)) if numbers else None
            if name := next((name for name in term if name in self.levels), None):
                # A factor drops its first level if an earlier term holds the sum of them all.
                reduced = frozenset(numbers) in spanned
                indicators = Indicators(values[name], counts[name], product)
                for label, column in self._by_level(name, indicators, reduced).items():
                    columns[":".join(label if n == name else n for n in term)] = column
            else:
                columns[":".join(numbers) or "Intercept"] = 1.0 if product is None else product
            spanned.add(frozenset(numbers))
        return columns

    def _by_level(self, name: str, indicators: Indicators, reduced: bool) -> dict[str, Any]:
        is_coded, columns = worth_coding(len(indicators.codes), indicators.levels), {}
        dummies = zip(self.levels[name].tolist(), np.eye(indicators.levels), strict=True)
        for level, dummy in list(dummies)[reduced:]:
            column = ByLevel(indicators, dummy)
            columns[f"{name}[{'T.' * reduced}{level}]"] = column if is_coded else column.dense()
        return columns

    def _evaluate(self, factor: Factor, table: Columns) -> Any:
        """Numbers; or codes, for a factor; or None, for what is left to formulaic."""
        name, labels = factor.expr, as_categories(factor)
        if factor.eval_method is Factor.EvalMethod.LITERAL:
            return 1.0
        if factor.eval_method is Factor.EvalMethod.LOOKUP:
            values = table[name]
            return self._codes(name, values) if values.dtype.kind == "O" else _numbers(values)
        if labels:
            return self._codes(name, table[labels]) if labels in table else None
        used = {column: pd.Series(table[column]) for column in table if column in name}
        try:
            result = np.asarray(stateful_eval(name, ARITHMETIC | used, None, None, None))
        except Exception:  # formulaic will say what is wrong
            return None
        return _numbers(result) if result.shape == (table.rows,) else None

    def _codes(self, name: str, values: Any) -> np.ndarray:
        coded = values if isinstance(values, pd.Categorical) else pd.Categorical(values)
        levels = self.levels.setdefault(name, coded.categories)
        codes = coded.codes.astype(np.intp)
        return codes if levels is coded.categories else levels.get_indexer(coded.categories)[codes]


def _is_simple(factor: Factor) -> bool:
    if factor.eval_method is not Factor.EvalMethod.PYTHON:
        return factor.eval_method is Factor.EvalMethod.LOOKUP or factor.expr == "1"
    if as_categories(factor):
        return bool(re.fullmatch(r"C\([^,()]+\)", factor.expr))
    return all(call in ARITHMETIC for call in re.findall(r"(\w+)[\w.]*\(", factor.expr))


def _numbers(values: np.ndarray) -> np.ndarray | None:
    return values if values.dtype.kind in "bif" else None
