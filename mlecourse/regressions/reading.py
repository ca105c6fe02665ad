"""Reads a formula, a table and the options into a likelihood, refusing what cannot be right."""

import copy
import re
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from formulaic import SimpleFormula
from formulaic.parser.types import Term

from mlecourse.errors import counted, listed, nearest
from mlecourse.families import FAMILIES, Family
from mlecourse.families.base import Rows, counts, numbers, require
from mlecourse.regressions.design import Design
from mlecourse.regressions.formulas import as_categories, parse, variables
from mlecourse.regressions.likelihood import FamilyLikelihood
from mlecourse.regressions.materializing import materialize
from mlecourse.tables import (
    Columns,
    Data,
    missing_rows,
    plain,
    refuse_numbers_as_text,
    require_columns,
)


def read_family(family: str | Family, options: Mapping[str, Any]) -> Family:
    """A fresh copy of the family, since it will remember the outcome's levels."""
    if isinstance(family, type) and issubclass(family, Family):
        family = family()
    if not isinstance(family, Family):
        if family not in FAMILIES:
            raise ValueError(f"There is no family `{family}`. {nearest(family, FAMILIES)}")
        family = FAMILIES[family]
    for option in ("event", "trials", "zero_formula"):
        if option in options and option not in family.options:
            takers = [name for name, other in FAMILIES.items() if option in other.options]
            raise ValueError(f"`{option}` is for {listed(takers)}, not for `{family.name}`.")
    if "trials" in family.options and "trials" not in options:
        raise ValueError(f"The {family.name} family needs `trials`, the name of a column.")
    for option, value in options.items():
        if not isinstance(value, str):
            raise TypeError(
                f"`{option}` must be text that names a column, not {type(value).__name__}."
            )
    return copy.copy(family)


def read_formulas(
    text: str, family: Family, zero_formula: str, columns: Iterable[str]
) -> tuple[Any, dict[str, Any]]:
    """The outcome's side of the formula, and the right-hand side of each kind of predictor."""
    formula = parse(text, columns)
    left, right = getattr(formula, "lhs", None), getattr(formula, "rhs", None)
    if not (
        isinstance(left, SimpleFormula) and len(left) == 1 and isinstance(right, SimpleFormula)
    ):
        raise ValueError(f'The formula must have one outcome, as in "y ~ x + z", not {text!r}.')
    sides = {"formula": right}
    if "zero_formula" in family.options:
        sides["zero_formula"] = parse(zero_formula.strip().removeprefix("~"))
        if not isinstance(sides["zero_formula"], SimpleFormula):
            raise ValueError('`zero_formula` is a right-hand side alone, such as "x + z".')
    return left, sides


def read(
    formula: str, data: Data, family: Family, options: Mapping[str, str], missing: str
) -> tuple[FamilyLikelihood, str, int]:
    """The likelihood, the outcome's name, and how many rows were dropped for missing values."""
    if missing not in ("raise", "drop"):
        raise ValueError(f'`missing` must be "raise" or "drop", not {missing!r}.')
    require_columns(data, [])
    data = data.copy(deep=False) if isinstance(data, pd.DataFrame) else pd.DataFrame(data)
    named = {option: name for option, name in options.items() if option != "zero_formula"}
    others = (name for name in data if name not in named.values())
    left, sides = read_formulas(formula, family, options.get("zero_formula", "1"), others)
    used = [*variables([left, *sides.values()], data), *named.values()]
    require_columns(data, used)
    columns = {name: data[name] for name in used}

    advice = 'Pass `missing="drop"` to leave those rows out.' if missing == "raise" else None
    gaps = missing_rows(columns, advice)
    dropped = 0 if gaps is None else int(gaps.sum())
    data = data if gaps is None else data[~gaps]
    weights = None
    if "weights" in named:
        weights = counts(data[named["weights"]])
        data, weights = data[weights > 0], weights[weights > 0]
    if not len(data):
        raise ValueError(
            "The data have no rows" + (" without a missing value." if dropped else ".")
        )
    if gaps is not None or weights is not None:
        columns = {name: data[name] for name in used}
    table = _plain_table(columns, list(sides.values()), len(data))

    outcome = _outcome(left, table, data.index)
    _refuse_text(list(sides.values()), table, columns)
    observed = _observe(family, outcome, columns, named)
    designs = {
        kind: Design.build(side, table, data.index, weights, family.intercept)
        for kind, side in sides.items()
    }
    offset = numbers(columns[named["offset"]]) if "offset" in named else None
    if offset is not None and sum(p.kind == "formula" for p in family.predictors) > 1:
        raise ValueError(f"The {family.name} family has no single predictor to take an `offset`.")

    likelihood = FamilyLikelihood(family, observed, designs, offset, weights, table, data)
    if likelihood.n < len(likelihood.parameters):
        raise ValueError(
            f"There are fewer rows than parameters: {counted(likelihood.n, 'row')} for "
            f"{len(likelihood.parameters)}. Use a simpler formula, or more data."
        )
    return likelihood, str(outcome.name), dropped


def _plain_table(
    columns: Mapping[str, pd.Series], sides: list[SimpleFormula], rows: int
) -> Columns:
    """Text that only ever stands for categories is coded once, since every pass over it is slow."""
    factors = [factor for side in sides for term in side for factor in term.factors]
    names = [f.expr if f.expr in columns else as_categories(f) or f.expr for f in factors]
    code = " ".join(name for name in names if name not in columns)
    table = Columns({}, rows)
    for name, column in columns.items():
        is_label = name in names and isinstance(column.dtype, pd.StringDtype)
        is_label = is_label and not re.search(rf"(?<!\w){re.escape(name)}(?!\w)", code)
        table[name] = pd.Categorical(column) if is_label else plain(column)
    return table


def _refuse_text(
    sides: list[SimpleFormula], table: Columns, columns: Mapping[str, pd.Series]
) -> None:
    """Text is meant as labels inside `C()`, or where the formula compares it with other text."""
    for name in {f.expr for side in sides for term in side for f in term.factors} & set(table):
        if table[name].dtype.kind in "mM" or isinstance(columns[name].dtype, pd.DatetimeTZDtype):
            raise ValueError(
                f"`{name}` holds dates or times. Turn it into a number, such as of days or years."
            )
    text = {
        name
        for name, column in table.items()
        if column.dtype.kind in "OT" and not isinstance(columns[name].dtype, pd.CategoricalDtype)
    }
    for factor in (f for side in sides if text for term in side for f in term.factors):
        if factor.expr in table or not re.search(r"\bC\(|['\"]", factor.expr):
            for name in text.intersection(variables([SimpleFormula([Term([factor])])], table)):
                coded = pd.Series(table[name], columns[name].index, name=name)
                refuse_numbers_as_text(coded, f"If they are labels, write `C({name})`.")


def _outcome(left: SimpleFormula, table: Columns, index: pd.Index) -> pd.Series:
    name = str(left[0]).strip("`")
    if name in table:
        return pd.Series(table[name], index, name=name, copy=True)
    matrix = materialize(left, table)[0].dense()
    if len(matrix) != 1:
        raise ValueError(
            f"The outcome `{name}` must be one column. For categories, name it plainly."
        )
    return pd.Series(matrix[0], index, name=name)


def _observe(family: Family, outcome: pd.Series, data: Data, named: Mapping[str, str]) -> Rows:
    values = np.asarray(outcome)
    varies = bool((values != values[0]).any())
    # Equal counts do tell something when the trials or the exposures differ, unless all are zero.
    if not varies and (values[0] == 0 or not {"trials", "offset"} & set(named)):
        raise ValueError(
            f"The outcome `{outcome.name}` is constant: it is {outcome.tolist()[0]!r} in every "
            "row, so there is nothing to explain."
        )
    observed = {"y": family.read(outcome)}
    if "event" in family.options:
        observed["event"] = (
            _event(data[named["event"]]) if "event" in named else np.ones(len(values))
        )
    if "trials" in named:
        observed["trials"] = counts(data[named["trials"]])
        require(outcome, observed["y"] <= observed["trials"], f"no more than `{named['trials']}`")
    return observed


def _event(column: pd.Series) -> np.ndarray:
    seen = sorted(pd.unique(column.to_numpy()).tolist(), key=str)
    if not set(seen) <= {0, 1}:
        raise ValueError(
            f"`{column.name}` must be 1 where the event was seen and 0 where the time is "
            f"censored, but its values are {listed(map(repr, seen), quote='')}."
        )
    return column.to_numpy(dtype=float)
