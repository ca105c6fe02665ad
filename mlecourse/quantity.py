"""A quantity is any function of the parameters. A parameter is the simplest one."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from mlecourse.errors import UndefinedQuantity, listed
from mlecourse.optimize.problem import quietly
from mlecourse.parameters import Parameters, Point, text_index


@dataclass(repr=False, eq=False)
class Quantity:
    """One or more numbers that depend on a model's parameters.

    Hand it to `Fit.interval`, `Fit.profile` or `Fit.simulate`, or call it with parameter values.

    Examples
    --------
    >>> model = mle.regression("y ~ x", {"x": [0, 1, 2], "y": [1, 3, 4]}, family="poisson")
    >>> model.expected({"x": 2})({"Intercept": 0.0, "x": np.log(3)}).round(6).item()
    9.0
    """

    name: str
    index: pd.Index
    parameters: Parameters
    #: Maps one parameter vector a row to one row of values.
    at: Callable[[np.ndarray], np.ndarray]
    is_curve: bool = False
    #: Where the elements stand among the parameters, if they are parameters.
    positions: list[int] | None = None

    def __len__(self) -> int:
        return len(self.index)

    @quietly
    def __call__(self, p: Point) -> Any:
        values = self.at(self.parameters.vector(p)[None])[0]
        return values[0] if len(self) == 1 else pd.Series(values, self.index, name=self.name)

    def __repr__(self) -> str:
        return f"Quantity: {self.name}" + (f" ({len(self)} values)" if len(self) > 1 else "")

    def element(self, j: int) -> "Quantity":
        positions = None if self.positions is None else [self.positions[j]]
        name = self.name if len(self) == 1 else str(self.index[j])
        return Quantity(
            name, self.index[[j]], self.parameters, lambda t: self.at(t)[:, [j]], False, positions
        )

    def single(self, purpose: str) -> "Quantity":
        if len(self) > 1:
            raise ValueError(f"{purpose} takes one number, but this quantity has {len(self)}.")
        return self


Wanted = Quantity | str | Iterable[str] | Callable[[Any], Any] | None


def read_quantity(wanted: Wanted, parameters: Parameters, theta: np.ndarray) -> Quantity:
    """The quantity that a name, several names or a function of `p` stands for."""
    if isinstance(wanted, Quantity):
        quantity = wanted
    elif callable(wanted):
        quantity = _of_function(wanted, parameters, theta)
    else:
        return _of_names(parameters.names if wanted is None else wanted, parameters)
    if quantity.parameters.names != parameters.names:
        raise ValueError(
            f"This quantity comes from a model with {listed(quantity.parameters.names)}, and the "
            f"fit has {listed(parameters.names)}. Make it again from `fit.model`."
        )
    if quantity.parameters.family != parameters.family:
        raise ValueError(
            f"This quantity comes from a {quantity.parameters.family} model. Make it again from "
            "`fit.model`."
        )
    if not np.isfinite(values := quantity.at(theta[None])[0]).all():
        raise UndefinedQuantity(
            f"The quantity is {values[~np.isfinite(values)][0]} at the estimate."
        )
    return quantity


def _of_names(wanted: str | Iterable[str], parameters: Parameters) -> Quantity:
    names = (
        list(wanted) if isinstance(wanted, Iterable) and not isinstance(wanted, str) else [wanted]
    )
    if isinstance(wanted, Mapping) or not names or not all(isinstance(n, str) for n in names):
        raise TypeError(
            "A quantity is a parameter's name, a list of names, or a function of `p` such as "
            f"`model.expected(at)`, not {wanted!r}."
        )
    positions = [position for name in names for position in parameters.positions(name)]
    name = parameters.names[positions[0]] if len(positions) == 1 else "value"
    index = text_index(parameters.names[position] for position in positions)
    return Quantity(name, index, parameters, lambda t: t[:, positions], positions=positions)


def _of_function(
    function: Callable[[Any], Any], parameters: Parameters, theta: np.ndarray
) -> Quantity:
    def numbers(value: Any) -> np.ndarray:
        return np.asarray(list(value.values()) if isinstance(value, Mapping) else value, float)

    first = function(parameters.named(theta))
    if first is None or numbers(first).ndim > 1 or not numbers(first).size:
        raise ValueError(f"A quantity must return a number or a flat vector, not {first!r}.")
    name = getattr(function, "__name__", "<lambda>").replace("<lambda>", "quantity")
    size, labelled = numbers(first).size, isinstance(first, Mapping | pd.Series)
    index = pd.Index(first.keys() if labelled else [name] if size == 1 else range(size))

    def at(thetas: np.ndarray) -> np.ndarray:
        values = np.empty((len(thetas), size))
        for row, point in zip(values, thetas, strict=True):
            try:
                row[:] = numbers(function(parameters.named(point)))
            except (ArithmeticError, ValueError):  # how `math` says inf and NaN
                row[:] = np.nan
        return values

    return Quantity(name, index, parameters, at, size > 1 and not isinstance(first, Mapping))
