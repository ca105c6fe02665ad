"""Calls a user's log-density, at many parameter points at once where that is safe."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from typing import Any

import numpy as np

from mlecourse.errors import listed
from mlecourse.likelihood import BLOCK, blocks
from mlecourse.parameters import Parameters

#: With more rows than this, a call costs far more than its overhead and broadcasting gains nothing.
BROADCAST_ROWS = 4_000
TRIAL_ROWS = 23


@dataclass
class RowFunction:
    """A log-density bound to its columns. `width` is the number of rows, or 1 if it sums them."""

    logpdf: Callable[..., Any]
    parameters: Parameters
    columns: dict[str, np.ndarray]
    width: int
    #: The axis of the result along which parameter points broadcast, or None to loop over them.
    points_axis: int | None = None

    @cached_property
    def slots(self) -> dict[str, int | slice]:
        vectors = self.parameters.vectors
        inside = {j for span in vectors.values() for j in range(span.start, span.stop)}
        scalars = {name: j for j, name in enumerate(self.parameters.names) if j not in inside}
        return {**scalars, **vectors}

    @property
    def broadcasts(self) -> bool:
        return self.points_axis is not None and self.width <= BROADCAST_ROWS

    def arguments(self, theta: np.ndarray) -> dict[str, Any]:
        theta = theta.copy()
        return {name: theta[slot] for name, slot in self.slots.items()}

    def raw(self, theta: np.ndarray) -> np.ndarray:
        return np.asarray(self.logpdf(**self.columns, **self.arguments(theta)), dtype=float)

    def one(self, theta: np.ndarray) -> np.ndarray:
        try:
            return self.raw(theta).reshape(-1)
        except (ArithmeticError, ValueError):  # math.log(-1), say: step back from there
            return np.full(self.width, np.nan)

    def attempt(self, theta: np.ndarray) -> np.ndarray:
        """`one`, on rows that the user never gave. NaN if the function needs the whole table."""
        with suppress(Exception):
            return self.raw(theta).reshape(self.width)
        return np.full(self.width, np.nan)

    def rows(self, thetas: np.ndarray) -> np.ndarray:
        """One row of log-likelihoods for each row of `thetas`."""
        found = self._together(thetas)
        if found is None:
            found = np.empty((len(thetas), self.width))
            for position, theta in enumerate(thetas):
                found[position] = self.one(theta)
        return found

    def totals(self, points: np.ndarray, weights: np.ndarray | None = None) -> np.ndarray:
        """Sums over rows at `points` (problems, m, k), each problem with its own row weights."""
        count, each, _ = points.shape
        room = max(BLOCK // self.width, 1)
        if count * each <= room:
            totals = self._sums(points, weights)
        elif weights is not None and (points == points[0]).all():  # as a bootstrap's fits begin
            totals = np.hstack([weights @ self.rows(points[0, p]).T for p in blocks(each, room)])
        else:
            totals = np.empty((count, each))
            for problems in blocks(count, room // max(each, 1)):
                some = None if weights is None else weights[problems]
                for part in blocks(each, room):
                    totals[problems, part] = self._sums(points[problems, part], some)
        if self.broadcasts and count * each > 100 and not self._holds(points, totals, weights):
            self.points_axis = None
            return self.totals(points, weights)
        return np.fmax(totals, -np.inf)  # which turns NaN into -inf

    def _sums(self, points: np.ndarray, weights: np.ndarray | None) -> np.ndarray:
        count, each, k = points.shape
        rows = self._together(points.reshape(-1, k))
        if rows is not None:
            rows = rows.reshape(count, each, -1)
            return rows.sum(axis=2) if weights is None else (rows @ weights[..., None])[..., 0]
        totals = np.empty((count, each))
        for problem, point in product(range(count), range(each)):
            totals[problem, point] = self._alone(points, weights, problem, point)
        return totals

    def _alone(
        self, points: np.ndarray, weights: np.ndarray | None, problem: int, point: int
    ) -> float:
        """One of the totals, from a call of its own."""
        rows = self.one(points[problem, point])
        return rows.sum() if weights is None else rows @ weights[problem]

    def _holds(self, points: np.ndarray, totals: np.ndarray, weights: np.ndarray | None) -> bool:
        """Spot-check a wide batch, in which a branch like ``if np.any(a > 1)`` could differ."""
        for end in (0, -1):
            alone = self._alone(points, weights, end, end)
            if np.isfinite(alone) and not abs(alone - totals[end, end]) <= 1e-9 * (1 + abs(alone)):
                return False
        return True

    def _together(self, thetas: np.ndarray) -> np.ndarray | None:
        """The rows at several points from one call, or None if they must be taken one by one."""
        if not self.broadcasts or len(thetas) < 2:
            return None
        columns, stacked = self.columns, thetas.T[..., None]
        if self.points_axis == 1:  # rows run down and points across, as in X @ beta
            columns = {name: c[:, None] if c.ndim == 1 else c for name, c in columns.items()}
            stacked = thetas.T
        try:
            found = np.asarray(self.logpdf(**columns, **self.arguments(stacked)), dtype=float)
        except Exception:  # whatever failed will be tried again, one point at a time
            return None
        found = found.T if self.points_axis == 1 else found
        return found if found.shape == (len(thetas), self.width) else None

    def on_rows(self, rows: np.ndarray) -> "RowFunction":
        columns = {name: c[rows] if c.ndim else c for name, c in self.columns.items()}
        return replace(self, columns=columns, width=len(rows) if self.width > 1 else 1)

    def allow_broadcasting(self, near: np.ndarray) -> None:
        """Broadcast from now on, if at the points `near` that gives what single calls give."""
        if self.width == 1:
            return
        trial = self.on_rows(np.arange(min(self.width, TRIAL_ROWS)))
        alone = [trial.attempt(theta) for theta in near]
        for trial.points_axis in (0, 1):
            together = trial._together(near)
            if together is not None and np.all(
                np.abs(together - alone) <= 1e-11 * (1 + np.abs(together))
            ):
                self.points_axis = trial.points_axis
                return

    def refuse_upright_columns(self, theta: np.ndarray) -> None:
        """An n × 1 column beside a flat one broadcasts to n × n, and a sum would hide that."""
        upright = [name for name, column in self.columns.items() if column.shape[1:] == (1,)]
        if not upright:
            return
        trial = self.on_rows(np.arange(min(self.width, TRIAL_ROWS)))
        flat = replace(trial, columns=trial.columns | {n: trial.columns[n][:, 0] for n in upright})
        found, flattened = trial.one(theta), flat.one(theta)
        differs = found.size == flattened.size == 1 and abs(found - flattened)[0] > 1e-9 * abs(
            found[0]
        )
        if found.size > trial.width or differs:
            raise ValueError(
                f"The log-likelihood pairs every row with every other, because {listed(upright)} "
                "is an n × 1 column and broadcasts to n × n. Flatten it with `.ravel()`."
            )
