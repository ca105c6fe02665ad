"""A likelihood written as a Python function."""

import copy
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, Self

import numpy as np

from mlecourse.errors import counted, listed, nearest, rows_where
from mlecourse.likelihood import Likelihood
from mlecourse.optimize.whitened import derivatives
from mlecourse.tables import Data
from mlecourse.written.arguments import Bounds, read_columns, read_parameters, wanted_names
from mlecourse.written.function import RowFunction
from mlecourse.written.surface import WrittenSurface


class WrittenLikelihood(Likelihood):
    """Checks the function once, at the start, and then serves it to inference."""

    bounds_attainable = True

    def __init__(
        self,
        logpdf: Callable[..., Any],
        data: Data,
        start: Mapping[str, Any],
        bounds: Bounds,
        draw: Callable[..., Mapping[str, Any]] | None,
    ) -> None:
        self.parameters, theta = read_parameters(start, bounds)
        known = list(start.keys())
        wanted = wanted_names(logpdf, known, data)
        if unused := [name for name in known if name not in wanted]:
            raise ValueError(
                f"`start` names `{unused[0]}`, which the function does not take. "
                f"{nearest(unused[0], wanted)}"
            )
        self.draw, self.drawn_from = draw, wanted_names(draw, known, data, skip=1) if draw else []
        names = [name for name in dict.fromkeys(wanted + self.drawn_from) if name not in known]
        self.data = copy.copy(data)
        self.columns, self.index = read_columns(data, names)
        used = {name: self.columns[name] for name in wanted if name not in known}
        self.function = RowFunction(logpdf, self.parameters, used, len(self.index))
        self.start = theta
        #: A start says how large its parameter is, roughly. A start of zero says nothing.
        self.typical = np.where(theta == 0, 1.0, np.abs(theta) / 10)

        if not self._room(theta).all():  # a start on its bound steps inside
            surface = self.surface({})
            theta = surface.natural(surface.coordinates(theta))
        self._require_finite(self._first_rows(theta), theta)
        wobble = 0.01 * np.sin(np.arange(1.0, 3 * len(theta) + 1)).reshape(3, -1)
        size = np.minimum(np.maximum(np.abs(theta), self.typical), self._room(theta))
        self.function.allow_broadcasting(theta + wobble * size)

    def _room(self, theta: np.ndarray) -> np.ndarray:
        return np.minimum(theta - self.parameters.lower, self.parameters.upper - theta)

    def _first_rows(self, theta: np.ndarray) -> np.ndarray:
        """The function's first result, which shows whether it gives rows or their sum."""
        self.function.refuse_upright_columns(theta)
        try:
            rows = self.function.raw(theta)
        except (ArithmeticError, ValueError) as error:
            raise ValueError(
                f"The function fails at the start, {self._at(theta)}: {error}"
            ) from error
        n, shape = len(self.index), rows.shape
        if shape not in ((), (1,), (1, 1), (n,), (n, 1)):
            raise ValueError(
                f"The function must return one log-likelihood for each of the {counted(n, 'row')}, "
                f"or their sum, but returned an array of shape {shape}."
            )
        self.function.width = rows.size
        self.has_rows = rows.size == n
        return rows.reshape(-1)

    def require_defined(self, theta: np.ndarray) -> None:
        self._require_finite(self.function.one(theta), theta)

    def _require_finite(self, rows: np.ndarray, theta: np.ndarray) -> None:
        if (bad := ~np.isfinite(rows)).any():
            where = f" in {rows_where(bad, self.index)}" if len(rows) == len(self.index) else ""
            raise ValueError(
                f"The log-likelihood is {rows[bad][0]}{where} at the start, {self._at(theta)}. "
                "Choose a start at which every observation is possible, and check those rows."
            )

    def _at(self, theta: np.ndarray) -> str:
        pairs = zip(self.parameters.names, theta, strict=True)
        return listed((f"{name} = {value:g}" for name, value in pairs), most=12, quote="")

    def values(self, theta: np.ndarray) -> np.ndarray:
        return self.function.totals(theta[None])[0]

    def derivatives(self, theta: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        size = np.maximum(np.abs(theta), self.typical)
        return derivatives(lambda points, _: self.function.totals(points), theta, size)

    def surface(self, held: dict[int, float]) -> WrittenSurface:
        return WrittenSurface(self, held)

    def evidence(self) -> list[np.ndarray]:
        return [column for column in self.function.columns.values() if column.ndim == 1]

    def takes_weights(self, theta: np.ndarray) -> bool:
        n = len(self.index)
        if not self.has_rows:
            return False
        rng, whole = np.random.default_rng(0), self.function.one(theta)
        # Lopsided samples as well, to expose a maximum, a mean or a count over rows.
        samples = [
            rng.integers(n, size=n),
            np.zeros(n, int),
            np.full(n, n - 1),
            np.arange(n // 2 + 1),
        ]
        found = (self.function.on_rows(rows).attempt(theta) for rows in samples)
        return all(
            np.allclose(some, whole[rows], rtol=1e-10, atol=1e-10)
            for some, rows in zip(found, samples, strict=True)
        )

    def require_resamplable(self, theta: np.ndarray) -> None:
        """A function that needs every row, and each in its place, would misread a resample."""
        n, function = len(self.index), self.function
        if np.isfinite(function.on_rows(np.arange(n // 2 + 1)).attempt(theta)).all():
            return
        shuffled = function.on_rows(np.random.default_rng(0).permutation(n)).attempt(theta)
        if not np.isclose(shuffled.sum(), function.one(theta).sum(), rtol=1e-9):
            raise ValueError(
                "The rows cannot be resampled: the function changes when they are shuffled, and "
                "fails when some are left out. Does it use an array that is not among its "
                "arguments, or look up rows by number? Make every such array a column of the "
                'data, or use `kind="parametric"`.'
            )

    def resampled(self, counts: np.ndarray) -> Self:
        if not self.function.columns:
            raise ValueError(
                "The function takes no column of the data, so no row can be resampled."
            )
        rows = np.repeat(np.arange(len(counts)), counts.astype(int))
        other = copy.copy(self)
        other.function, other.index = self.function.on_rows(rows), self.index[rows]
        return other

    def outcomes(
        self, rng: np.random.Generator, theta: np.ndarray, columns: Mapping[str, np.ndarray]
    ) -> dict[str, np.ndarray]:
        """What the user's `draw` simulates for these columns."""
        if self.draw is None:
            raise ValueError(
                "This needs simulated outcomes. Give the model a `draw` function: it takes `rng` "
                "and the same names as the log-density, and returns {column: simulated values}."
            )
        known = {**columns, **self.function.arguments(theta)}
        drawn = self.draw(rng, **{name: known[name] for name in self.drawn_from})
        if not isinstance(drawn, Mapping) or not drawn or not set(drawn) <= set(self.columns):
            raise ValueError(
                f"`draw` must return {{column: simulated values}}, for some of "
                f"{listed(self.columns)}."
            )
        return {name: np.asarray(values) for name, values in drawn.items()}

    def redrawn(self, rng: np.random.Generator, theta: np.ndarray) -> Self:
        drawn = self.outcomes(rng, theta, self.columns)
        for name, values in drawn.items():
            if values.shape != self.columns[name].shape:
                raise ValueError(
                    f"`draw` returned shape {values.shape} for `{name}`, which has shape "
                    f"{self.columns[name].shape}. Draw one value for each row."
                )
        other = copy.copy(self)
        other.columns = self.columns | drawn
        used = {name: other.columns[name] for name in self.function.columns}
        other.function = replace(self.function, columns=used)
        return other
