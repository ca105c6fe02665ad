"""A model's parameters: their names, their bounds, and the scale on which they are searched."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import cycle
from math import isfinite
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from mlecourse.errors import listed, nearest

Point: TypeAlias = Mapping[str, Any] | pd.Series | Sequence[float] | np.ndarray


class Named(dict[str, Any]):
    """The `p` that a quantity receives: each parameter, and each whole vector, by name."""

    theta: np.ndarray

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        return np.array(self.theta, dtype)

    def __missing__(self, name: str) -> Any:
        raise KeyError(f"There is no parameter `{name}`. {nearest(name, self)}")


def text_index(names: Iterable[str], title: str | None = None) -> pd.Index:
    """An index takes a tenth as long to make as a small model takes to fit, and less to copy."""
    return _text_index(tuple(names)).copy(name=title)


_text_index = lru_cache(maxsize=64)(pd.Index)


@dataclass(frozen=True)
class Parameters:
    """Names and bounds, in order. `vectors` says which names together make up a vector."""

    names: list[str]
    lower: np.ndarray
    upper: np.ndarray
    vectors: dict[str, slice] = field(default_factory=dict)
    #: A regression's family. The same names mean other things in another.
    family: str | None = None

    def __len__(self) -> int:
        return len(self.names)

    @cached_property
    def index(self) -> pd.Index:
        return text_index(self.names)

    def series(self, values: np.ndarray, name: str | None = None) -> pd.Series:
        return pd.Series(values, index=self.index, name=name, copy=True)

    def named(self, theta: np.ndarray) -> Named:
        p = Named(zip(self.names, theta, strict=True))
        p.update({name: theta[span].copy() for name, span in self.vectors.items()})
        p.theta = theta
        return p

    def positions(self, name: str) -> list[int]:
        """Where a parameter, or each element of a vector, stands."""
        if name in self.vectors:
            return list(range(len(self))[self.vectors[name]])
        if name not in self.names:
            choices = [*self.names, *self.vectors]
            raise ValueError(f"There is no parameter `{name}`. {nearest(name, choices)}")
        return [self.names.index(name)]

    def position(self, name: str) -> int:
        if name in self.vectors:
            example = self.names[self.vectors[name].start]
            raise ValueError(f"`{name}` is a vector. Name one element, such as `{example}`.")
        return self.positions(name)[0]

    def assigned(self, values: Mapping[str, Any] | pd.Series) -> dict[int, float]:
        """Values given by name, keyed by position."""
        found: dict[int, float] = {}
        for name, value in values.items():
            positions = self.positions(name)
            if isinstance(value, pd.Series):
                labels = [f"{name}[{label}]" for label in value.index]
                if set(labels) == {self.names[position] for position in positions}:
                    positions = [self.position(label) for label in labels]
            numbers = np.asarray(value, dtype=float).ravel().tolist()
            if len(numbers) not in (1, len(positions)) or not all(map(isfinite, numbers)):
                raise ValueError(f"`{name}` takes {len(positions)} finite value(s), not {value!r}.")
            found.update(zip(positions, cycle(numbers)))
        return found

    def vector(self, point: Point, default: np.ndarray | None = None) -> np.ndarray:
        """A point given by name or in order. Names left out come from `default`."""
        if isinstance(point, pd.Series) and pd.api.types.is_integer_dtype(point.index):
            point = point.to_numpy()
        if not isinstance(point, Mapping | pd.Series):
            theta = np.array(point, dtype=float).ravel()
            if len(theta) != len(self):
                raise ValueError(
                    f"Expected {len(self)} values, for {listed(self.names)}, but got {len(theta)}."
                )
            return theta
        given = self.assigned(point)
        theta = np.zeros(len(self)) if default is None else default.copy()
        theta[list(given)] = list(given.values())
        if default is None and len(given) < len(self):
            absent = [name for position, name in enumerate(self.names) if position not in given]
            raise ValueError(f"No value was given for {listed(absent)}.")
        return theta

    def require_inside(self, values: Mapping[int, float], what: str) -> None:
        for position, value in values.items():
            low, high = self.lower[position], self.upper[position]
            if not low <= value <= high:
                raise ValueError(
                    f"The {what} for `{self.names[position]}` is {value:g}, outside its bounds "
                    f"({low:g}, {high:g})."
                )


class Scale:
    """Frees bounded numbers: a log scale for one bound, a logit scale for two."""

    def __init__(self, lower: np.ndarray, upper: np.ndarray) -> None:
        has_lower, has_upper = np.isfinite(lower), np.isfinite(upper)
        self.bounded = has_lower | has_upper
        self.one = (has_lower ^ has_upper).nonzero()[0]
        self.two = (has_lower & has_upper).nonzero()[0]
        self.edge = np.where(has_lower, lower, upper)[self.one]
        self.side = np.where(has_lower, 1.0, -1.0)[self.one]
        self.low, self.high = lower[self.two], upper[self.two]

    def natural(self, free: np.ndarray) -> np.ndarray:
        theta = free.copy()
        if len(self.one):
            theta[..., self.one] = self.edge + self.side * np.exp(free.take(self.one, -1))
        if len(self.two):
            # Measured from the nearer bound, so that no digits are lost beside either.
            logit = free[..., self.two]
            gap = (self.high - self.low) / (1 + np.exp(np.abs(logit)))
            theta[..., self.two] = np.where(logit < 0, self.low + gap, self.high - gap)
        return theta

    def free(self, theta: np.ndarray) -> np.ndarray:
        free = theta.copy()
        if len(self.one):
            free[..., self.one] = np.log(self.side * (theta[..., self.one] - self.edge))
        if len(self.two):
            inner = theta[..., self.two]
            free[..., self.two] = np.log(inner - self.low) - np.log(self.high - inner)
        return free

    def slope(self, free: np.ndarray) -> np.ndarray:
        """The derivative of each natural value with respect to its free one."""
        slope = np.ones(free.shape)
        if len(self.one):
            slope[..., self.one] = self.side * np.exp(free[..., self.one])
        if len(self.two):
            logit = free[..., self.two]
            slope[..., self.two] = (self.high - self.low) / (2 * np.cosh(logit / 2)) ** 2
        return slope
