"""The quick way up a likelihood that has no derivatives. It proves nothing about where it ends."""

import numpy as np

from mlecourse.likelihood import Surface, spread_rows
from mlecourse.optimize.damped_newton import Climb, climb, joined
from mlecourse.optimize.quadratic import Quadratic, newton_step
from mlecourse.optimize.whitened import coordinatewise
from mlecourse.written.function import RowFunction

#: Up to this many log-densities, one broadcast call costs little more than its overhead.
FEW_CELLS = 10_000
#: A fit to more rows than this for each parameter starts from the fit to one in `THINNING`.
MANY_ROWS = 800
THINNING = 16
#: Where outer products stand in for the curvature, this many steps are safer than Newton's.
FIRST_STEPS = 2


def head_start(surface: Surface, function: RowFunction, u: np.ndarray) -> Climb:
    rough = _thinned(surface, function, u)
    known = None if rough is None else THINNING * rough.quadratic.curvature[0]
    steer = Steering(surface, function, known)
    found = climb(
        steer, u[None] if rough is None else rough.x, surface.size, reach=1.0, max_reach=1.0,
        max_steps=steer.guesses + 30, tolerance=1e-5, relative_step=1e-2,
    )  # fmt: skip
    return found if rough is None else joined([rough, found])


def _thinned(surface: Surface, function: RowFunction, u: np.ndarray) -> Climb | None:
    """The climb on a sample of a long table, if it ends on a peak that suits the whole table."""
    n = function.width
    if n <= MANY_ROWS * len(u):
        return None
    some = function.on_rows(spread_rows(n // THINNING, n))
    if not np.isfinite(some.attempt(surface.natural(u))).all():
        return None
    rough = head_start(surface, some, u)
    before, after = function.totals(surface.natural(np.array([[u, rough.x[0]]])))[0]
    return rough if rough.converged[0] and after > before else None


class Steering:
    """An `Expand` that guesses the curvature at first, and ends with plain differences.

    A guess takes k + 1 evaluations instead of about k²/2. It is a `known` curvature, or else the
    outer product of the rows' scores (BHHH), corrected by the last change in the gradient (BFGS).
    """

    def __init__(self, surface: Surface, function: RowFunction, known: np.ndarray | None) -> None:
        self.surface, self.function, self.known = surface, function, known
        n, k = function.width, len(surface.free)
        is_cheap = function.broadcasts and n * k * k / 2 <= FEW_CELLS
        self.guesses = 0 if n <= 3 * k else FIRST_STEPS if is_cheap else 15
        self.offsets = np.eye(k + 1, k, -1)
        self.visited: list[tuple[np.ndarray, np.ndarray]] = []

    def __call__(self, x: np.ndarray, which: np.ndarray, floor: np.ndarray) -> Quadratic:
        size = self.surface.size(x)
        if self.guesses:
            guess = self._guess(x[0], 1e-7 * size[0], floor[0])
            self.guesses -= 1
            if guess.value[0] < floor[0] or newton_step(guess)[1][0] > 1e-4:
                return guess
            self.guesses = 0  # a guess must never be what ends the climb
        return coordinatewise(self._heights, x, which, 2e-5 * size)

    def _heights(self, points: np.ndarray, which: np.ndarray) -> np.ndarray:
        return self.function.totals(self.surface.natural(points))

    def _guess(self, x: np.ndarray, steps: np.ndarray, floor: float) -> Quadratic:
        rows = self.function.rows(self.surface.natural(x + self.offsets * steps))
        value, changes = np.fmax(rows[:1].sum(axis=1), -np.inf), rows[1:]
        changes -= rows[0]
        gradient, curvature = changes.sum(axis=1) / steps, self.known
        if curvature is None:
            curvature = changes @ changes.T / (steps[:, None] * steps)
        if value[0] >= floor:
            if len(self.visited) > (FIRST_STEPS if self.known is None else 0):
                before, slope = self.visited[-1]
                curvature = _matching(curvature, x - before, slope - gradient, self.known is None)
            self.visited.append((x, gradient))
            self.known = None if self.known is None else curvature
        return Quadratic(value, gradient[None], curvature[None])


def _matching(
    curvature: np.ndarray, step: np.ndarray, fall: np.ndarray, stretch: bool
) -> np.ndarray:
    """A curvature by which the gradient falls by `fall` over `step`, if a peaked one can."""
    expected = curvature @ step
    seen, promised = step @ fall, step @ expected
    if not (seen > 0 and promised > 0):
        return curvature
    across = curvature - np.outer(expected, expected) / promised
    scale = min(max(seen / promised, 1 / 30), 30) if stretch else 1.0
    return scale * across + np.outer(fall, fall) / seen
