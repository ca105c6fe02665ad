"""What inference needs from any model: one log-likelihood per row, and a surface to climb."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from mlecourse.errors import EstimationError, Problem
from mlecourse.optimize.damped_newton import Climb, Expand
from mlecourse.optimize.quadratic import Quadratic, inverse_root
from mlecourse.parameters import Parameters, Scale
from mlecourse.tables import Data

#: Arrays of about this many numbers stay in the processor's cache.
BLOCK = 16_000


class Likelihood(ABC):
    """A log-likelihood as a function of the parameters on their own scale."""

    parameters: Parameters
    #: The user's rows, with the columns that the model does not use too.
    data: Data
    index: pd.Index
    #: How many observations each row stands for, or None for one each.
    weights: np.ndarray | None = None
    #: Whether an estimate may lie on a bound: true of a user's bounds, not of a family's.
    bounds_attainable = False
    #: Whether the derivatives are exact and the surface's coordinates have no units.
    has_derivatives = False
    #: Whether each row's own log-likelihood is known, and not only their sum.
    has_rows = True

    @property
    def n(self) -> int:
        return len(self.index) if self.weights is None else int(self.weights.sum())

    @abstractmethod
    def values(self, theta: np.ndarray) -> np.ndarray:
        """The log-likelihood at each row of `theta`; -inf where it is undefined."""

    @abstractmethod
    def derivatives(self, theta: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The score and the Hessian."""

    @abstractmethod
    def surface(self, held: dict[int, float]) -> "Surface":
        """The surface left when the parameters at these positions are held still."""

    @abstractmethod
    def resampled(self, counts: np.ndarray) -> Self:
        """The same model on a sample that has each row `counts` times."""

    @abstractmethod
    def redrawn(self, rng: np.random.Generator, theta: np.ndarray) -> Self:
        """The same model on outcomes simulated at `theta`."""

    @abstractmethod
    def evidence(self) -> list[np.ndarray]:
        """The columns that are, or may be, the outcome. Only models that share it compare."""

    def require_defined(self, theta: np.ndarray) -> None:
        """Refuse a start at which the data are impossible."""
        if not np.isfinite(self.values(theta[None])[0]):
            raise ValueError(
                "The log-likelihood is not finite at the start. Check `start` and `fixed`."
            )

    def require_resamplable(self, theta: np.ndarray) -> None:  # noqa: B027 (most are)
        """Refuse a likelihood that would misread a resample of its rows."""

    def takes_weights(self, theta: np.ndarray) -> bool:
        """Whether weighting rows gives what repeating them does."""
        return True

    def ordered(self, theta: np.ndarray) -> np.ndarray:
        """Put simulated parameters in any order that the model requires."""
        return theta


class Surface(ABC):
    """The log-likelihood over the free parameters, in unbounded coordinates `u`."""

    #: Coordinates are mixed by this matrix, if any, before `scale` bounds them.
    basis: np.ndarray | None = None

    def __init__(self, likelihood: Likelihood, held: dict[int, float]) -> None:
        self.likelihood, self.held, self.parameters = likelihood, held, likelihood.parameters
        self.free = np.array([j for j in range(len(self.parameters)) if j not in held], dtype=int)
        self.scale = Scale(self.parameters.lower[self.free], self.parameters.upper[self.free])

    def natural(self, u: np.ndarray) -> np.ndarray:
        """All the parameters, held ones included, on their own scale."""
        return self.filled(self.scale.natural(self.unmixed(u)))

    def unmixed(self, u: np.ndarray) -> np.ndarray:
        """The free parameters, with bounded ones still on their log or logit scale."""
        return u if self.basis is None else u @ self.basis.T

    def filled(self, moving: np.ndarray) -> np.ndarray:
        """The free parameters with the held ones put back among them."""
        if not self.held:
            return moving
        theta = np.empty((*moving.shape[:-1], len(self.parameters)))
        theta[..., self.free], theta[..., list(self.held)] = moving, list(self.held.values())
        return theta

    def coordinates(self, theta: np.ndarray) -> np.ndarray:
        mixed = self.scale.free(theta[self.free])
        return mixed if self.basis is None else np.linalg.solve(self.basis, mixed)

    def jacobian(self, u: np.ndarray, positions: Sequence[int] | None = None) -> np.ndarray:
        """The derivatives of these parameters, or of all, with respect to the coordinates."""
        slope = np.zeros((*u.shape[:-1], len(self.parameters)))
        slope[..., self.free] = self.scale.slope(self.unmixed(u))
        rows = slice(None) if positions is None else list(positions)
        return slope[..., rows, None] * self.mixture[rows]

    @cached_property
    def mixture(self) -> np.ndarray:
        """How much of each coordinate goes into each parameter; none for the held ones."""
        mixture = np.zeros((len(self.parameters), len(self.free)))
        mixture[self.free] = np.eye(len(self.free)) if self.basis is None else self.basis
        return mixture

    def values(self, u: np.ndarray) -> np.ndarray:
        return self.likelihood.values(self.natural(u))

    def error(
        self, problem: Problem, positions: Sequence[int], u: np.ndarray, message: str
    ) -> EstimationError:
        names = [self.parameters.names[position] for position in positions]
        return EstimationError(message, problem, names, self.parameters.series(self.natural(u)))

    def is_upside_down(self) -> bool:
        """Whether the function has a valley where a log-likelihood would have its peak."""
        return False

    @abstractmethod
    def starts(self) -> list[np.ndarray]:
        """Where to start. There are several if there may be several peaks."""

    @abstractmethod
    def size(self, u: np.ndarray) -> np.ndarray:
        """How large a change in each coordinate is a large one."""

    @abstractmethod
    def expander(self, axes: np.ndarray) -> Expand:
        """Derivatives on a walk of any length from a peak with these axes."""

    @abstractmethod
    def expander_near(self, peak: "Peak", weights: np.ndarray | None = None) -> Expand:
        """Derivatives within a few standard errors. `weights` has a row for each problem."""

    @abstractmethod
    def approach(self, u: np.ndarray) -> Climb:
        """Climb from `u`, for the height alone."""

    @abstractmethod
    def attempts(self, u: np.ndarray) -> Iterator[Climb]:
        """Climbs from `u` by one rule after another. One that converged is a verified peak."""

    @abstractmethod
    def scores(self, peak: "Peak") -> np.ndarray:
        """Each row's score along the peak's axes."""

    @abstractmethod
    def diagnose(self, climb: Climb) -> "Diagnosis":
        """Why a climb found no peak."""


@dataclass
class Diagnosis:
    """An error to raise, and whether the likelihood levels off at the height reached."""

    error: EstimationError
    levels_off: bool


@dataclass
class Peak:
    """A verified maximum of a surface. Parameters `on_bound` are among those it holds."""

    surface: Surface
    climb: Climb
    on_bound: tuple[int, ...] = ()
    #: The points visited before those bounds were reached.
    earlier: Sequence[np.ndarray] = ()

    @property
    def u(self) -> np.ndarray:
        return self.climb.x[0]

    @property
    def quadratic(self) -> Quadratic:
        return self.climb.quadratic

    @property
    def loglik(self) -> float:
        return float(self.quadratic.value[0])

    @property
    def fixed(self) -> dict[int, float]:
        """The parameters that the user holds still."""
        return {j: value for j, value in self.surface.held.items() if j not in self.on_bound}

    @cached_property
    def theta(self) -> np.ndarray:
        return self.surface.natural(self.u)

    @cached_property
    def axes(self) -> np.ndarray:
        """Independent steps of one standard error: ``axes @ axes.T`` is the inverse information."""
        root = inverse_root(self.quadratic.curvature[0])
        return root if self.quadratic.axes is None else self.quadratic.axes[0] @ root


def blocks(count: int, size: int) -> Iterator[slice]:
    size = max(size, 1)
    return (slice(first, first + size) for first in range(0, count, size))


def spread_rows(count: int, n: int) -> np.ndarray:
    """`count` of `n` rows at golden-ratio spacing, which no period in a table lines up with."""
    return np.sort((np.arange(count) * 0.6180339887498949 % 1 * n).astype(int))
