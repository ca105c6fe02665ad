"""Turns `at`, the covariates that a user sets, into the predictors of those cases."""

from collections.abc import Callable, Container, Mapping
from dataclasses import dataclass
from math import prod
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from mlecourse.errors import listed, nearest
from mlecourse.likelihood import BLOCK, blocks
from mlecourse.regressions.chain_rule import Linear
from mlecourse.regressions.likelihood import FamilyLikelihood
from mlecourse.regressions.stacking import MAX_CELLS

#: Settings by name; or a row of the data; or a table or a list of cases.
At: TypeAlias = Mapping[str, Any] | pd.Series | pd.DataFrame | list[Mapping[str, Any]] | None


@dataclass
class Scenarios:
    """Each case, crossed with every distinct observed row of the covariates that it leaves out."""

    #: Labels for the cases, or None if there is just the one.
    index: pd.Index | None
    #: One row for each case and observed row, with the cases outermost.
    table: pd.DataFrame
    predictors: list[Linear]
    #: The share of the observations that each distinct row stands for.
    shares: np.ndarray
    #: Which distinct row each observed row is.
    distinct: np.ndarray

    def __len__(self) -> int:
        return len(self.table) // len(self.shares)

    def average(
        self, response: Callable[..., np.ndarray], coefficients: np.ndarray, width: int
    ) -> np.ndarray:
        """The mean over the rows of a response with `width` values, for each case and draw."""
        rows, cases = len(self.shares), len(self)
        total = np.zeros((len(coefficients), cases, width))
        room = max(2 * BLOCK // width, 1)
        for some in blocks(cases, room // rows):
            count = len(range(cases)[some])
            for part in blocks(rows, room):
                shares = self.shares[part]
                first = some.start * rows + part.start
                cells = slice(first, first + count * len(shares))
                predictors = [eta.on_rows(cells) for eta in self.predictors]
                for draws in blocks(len(coefficients), room // (count * len(shares))):
                    values = response(*(eta(coefficients[draws]) for eta in predictors))
                    total[draws, some] += shares @ values.reshape(-1, count, len(shares), width)
        return total.reshape(len(coefficients), cases * width)


def read_scenarios(
    likelihood: FamilyLikelihood, at: At, needed: list[str], options: Mapping[str, str]
) -> Scenarios:
    """`needed` names the columns that the outcome depends on."""
    observed, offset = likelihood.table.frame, options.get("offset")
    index, cases, changes = _cases(at, needed, options.values(), likelihood)
    factors = {name for design in likelihood.designs.values() for name in design.factors}
    for name, values in cases.items():
        cases[name] = _like(observed[name], values, name in factors)
    rest = observed[[name for name in needed if name not in cases]]
    rest = rest.assign(
        **{
            name: _changed(observed[name], change, name in factors)
            for name, change in changes.items()
        }
    )

    distinct = np.zeros(len(observed), dtype=int)
    if len(rest.columns):
        distinct = rest.groupby(list(rest.columns), sort=False, observed=True).ngroup().to_numpy()
    shares = np.bincount(distinct, likelihood.weights) / likelihood.n
    count = 1 if index is None else len(index)
    _refuse_absurd(count, len(shares), len(likelihood.parameters))
    firsts = np.unique(distinct, return_index=True)[1]
    table = rest.iloc[np.tile(firsts, count)].reset_index(drop=True)
    table = table.assign(**{name: values.repeat(len(shares)) for name, values in cases.items()})

    matrices = {kind: design.at(table) for kind, design in likelihood.designs.items()}
    predictors = likelihood.linear(
        matrices, None if offset is None else table[offset].to_numpy(float)
    )
    return Scenarios(index, table, predictors, shares, distinct)


def _cases(
    at: At, needed: list[str], options: Container[str], likelihood: FamilyLikelihood
) -> tuple[pd.Index | None, dict[str, Any], dict[str, Callable[..., Any]]]:
    """The cases' labels, their values by column, and the functions that change other columns."""
    at = {} if at is None else at
    if isinstance(at, list | tuple) and at and all(isinstance(case, Mapping) for case in at):
        for case in at:
            _cases(case, needed, options, likelihood)
        at = pd.DataFrame(at)
    if not isinstance(at, Mapping | pd.Series | pd.DataFrame):
        raise TypeError(f'`at` sets covariates by name, as in {{"age": 20}}, not {at!r}.')
    for name in at.keys():  # noqa: SIM118 (a Series iterates over its values)
        # A whole row of the data brings along columns that the model does not need.
        spare = name in (options if isinstance(at, Mapping) else likelihood.data)
        if name not in needed and not spare:
            raise ValueError(f"The model has no covariate `{name}`. {nearest(name, needed)}")
    given = {name: at[name] for name in at.keys() if name in needed}  # noqa: SIM118
    if isinstance(at, pd.DataFrame):
        return at.index, given, {}

    changes = {name: value for name, value in given.items() if callable(value)}
    lists = {name: list(value) for name, value in given.items() if pd.api.types.is_list_like(value)}
    count = prod(map(len, lists.values()))
    if not count:
        raise ValueError(f"{listed(name for name in lists if not lists[name])} has no values.")
    _refuse_absurd(count, 1, len(likelihood.parameters))
    cases = {name: [value] * count for name, value in given.items() if name not in changes}
    if not lists:
        return None, cases, changes
    index = pd.MultiIndex.from_product(list(lists.values()), names=list(lists))
    cases |= {name: index.get_level_values(name) for name in lists}
    return index if len(lists) > 1 else index.get_level_values(0), cases, changes


def _changed(column: pd.Series, change: Callable[[pd.Series], Any], is_factor: bool) -> Any:
    values = np.asarray(change(column.copy()))
    if values.shape not in ((), column.shape):
        raise ValueError(f"The function for `{column.name}` must return one value, or one a row.")
    return _like(column, np.broadcast_to(values, column.shape), is_factor)


def _like(column: pd.Series, values: Any, is_factor: bool) -> Any:
    """New values for a column, checked against it and in its type."""
    values = pd.Series(values).reset_index(drop=True)
    is_share = column.dtype == bool and values.dtype.kind == "f"
    if not is_factor and (column.dtype.kind in "iuf" or is_share):
        numbers = pd.to_numeric(values.astype(object), errors="coerce")
        if (bad := ~np.isfinite(numbers.to_numpy(float))).any():
            raise ValueError(f"`{column.name}` takes numbers, not {values[bad].tolist()[0]!r}.")
        return numbers.to_numpy(float if numbers.dtype == bool else None)
    levels = column.drop_duplicates().sort_values().tolist()
    if unknown := [value for value in values.drop_duplicates().tolist() if value not in levels]:
        known = listed(map(repr, levels), most=20, quote="")
        raise ValueError(
            f"`{column.name}` was never {unknown[0]!r} in the data. Its levels are {known}."
        )
    return values.astype(column.dtype).array


def _refuse_absurd(cases: int, rows: int, columns: int) -> None:
    if (cells := cases * rows * columns) > MAX_CELLS / 2:
        raise ValueError(
            f"{cases:,} cases, each averaged over {rows:,} distinct rows, would take "
            f"{8e-9 * cells:,.1f} GB. Ask for fewer values, or set more of the covariates."
        )
