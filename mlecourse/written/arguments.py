"""Matches a function's arguments to parameters and columns."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from mlecourse.errors import listed, nearest
from mlecourse.parameters import Parameters
from mlecourse.tables import (
    Data,
    missing_rows,
    plain,
    refuse_numbers_as_text,
    require_columns,
    widened,
)

Bounds = Mapping[str, Sequence[Any]]
#: Each step takes k² evaluations, so a search past this would run for hours.
MAX_PARAMETERS = 300


def read_parameters(start: Mapping[str, Any], bounds: Bounds) -> tuple[Parameters, np.ndarray]:
    """The parameters that `start` and `bounds` describe, and the start as one vector."""
    if not isinstance(start, Mapping | pd.Series) or not len(start):
        raise TypeError('`start` must give each parameter a value by name, as in {"mu": 0}.')
    names: list[str] = []
    vectors = {}
    for name, value in start.items():
        dimensions = 0 if isinstance(value, int | float) else np.ndim(value)
        if dimensions > 1:
            raise ValueError(f"The start for `{name}` must be a number or a flat vector.")
        if dimensions == 0:
            names.append(name)
            continue
        labels = value.index if isinstance(value, pd.Series) else range(len(value))
        vectors[name] = slice(len(names), len(names) + len(labels))
        names += [f"{name}[{label}]" for label in labels]
    if len(names) > MAX_PARAMETERS:
        raise ValueError(
            f"There are {len(names):,} parameters, and a likelihood without derivatives may have "
            f"{MAX_PARAMETERS}. `regression` handles more."
        )

    parameters = Parameters(
        names, np.full(len(names), -np.inf), np.full(len(names), np.inf), vectors
    )
    for name, pair in bounds.items():
        where = parameters.positions(name)
        if not isinstance(pair, Sequence | np.ndarray) or len(pair) != 2:
            raise ValueError(
                f"The bounds for `{name}` must be (low, high), with None for no bound."
            )
        parameters.lower[where] = -np.inf if pair[0] is None else pair[0]
        parameters.upper[where] = np.inf if pair[1] is None else pair[1]
        if not np.all(parameters.lower[where] < parameters.upper[where]):
            raise ValueError(
                f"The bounds for `{name}` are {tuple(pair)}, but low must be below high. To hold "
                "a parameter still, use `fit(fixed=...)`."
            )
    theta = parameters.vector(start)
    parameters.require_inside(dict(enumerate(theta)), "start")
    return parameters, theta


def wanted_names(
    function: Callable[..., Any], known: Sequence[str], data: Data, skip: int = 0
) -> list[str]:
    """The parameters and columns that a function takes, after its first `skip` arguments."""
    require_columns(data, [])
    wanted: list[str] = []
    for argument in list(inspect.signature(function).parameters.values())[skip:]:
        if argument.kind is argument.VAR_KEYWORD:
            wanted += [name for name in known if name not in wanted]
        elif argument.name in known or argument.name in data:
            wanted.append(argument.name)
        elif argument.default is argument.empty and argument.kind is not argument.VAR_POSITIONAL:
            raise ValueError(
                f"The argument `{argument.name}` is neither a column of the data nor a parameter "
                f"in `start`. {nearest(argument.name, data)}"
            )
    return wanted


def read_columns(data: Data, names: Sequence[str]) -> tuple[dict[str, np.ndarray], pd.Index]:
    """The named columns as arrays that no function can alter, and the rows' labels."""
    require_columns(data, names)
    given = {name: data[name] for name in names}
    missing_rows(given, "Drop those rows first, for example with `data.dropna()`.")
    columns = {name: _array(name, column) for name, column in given.items()}
    lengths = {name: len(column) for name, column in columns.items() if column.ndim}
    if len(set(lengths.values())) > 1:
        found = listed((f"`{name}` has {length}" for name, length in lengths.items()), quote="")
        raise ValueError(f"Every column needs one row per observation, but {found}.")
    if isinstance(data, pd.DataFrame):
        index = data.index
    else:
        every = (len(column) for column in data.values() if np.ndim(column))
        index = pd.RangeIndex(next(iter(lengths.values()), next(every, 0)))
    if not len(index):
        raise ValueError("The data have no rows.")
    return columns, index


def _array(name: str, column: Any) -> np.ndarray:
    if isinstance(column, pd.DataFrame):
        values = np.column_stack([plain(part) for _, part in column.items()])
    elif isinstance(column, pd.Series):
        values = np.array(plain(column))
    else:
        values = widened(np.array(column))
    is_categorical = isinstance(getattr(column, "dtype", None), pd.CategoricalDtype)
    if values.ndim == 1 and values.dtype.kind in "OU" and not is_categorical:
        refuse_numbers_as_text(
            pd.Series(column, name=name), "If they are labels, make the column a categorical."
        )
    values.flags.writeable = False
    return values
