"""Walks along the profile of any quantity, one safe step at a time.

Tie the quantity to a target by a spring, and maximize the log-likelihood less the spring's energy.
Wherever that ends, no other point with the same value of the quantity is higher, so it lies exactly
on the profile. Moving the target walks the ridge.
"""

from typing import NamedTuple

import numpy as np

from mlecourse.errors import EstimationError, UndefinedQuantity
from mlecourse.inference.bounds import steps_inward
from mlecourse.inference.information import slopes
from mlecourse.inference.maximize import maximize
from mlecourse.likelihood import Peak
from mlecourse.optimize.damped_newton import climb
from mlecourse.optimize.quadratic import Quadratic
from mlecourse.quantity import Quantity

#: A spring that is stretched by its own length costs half this, so no step can fall further.
STIFFNESS = 10.0
MAX_STEPS = 400
#: Another peak must be this much higher to count; a relabelling is just as high.
RIVAL = 1e-4


class Stop(NamedTuple):
    """A point on the ridge: the quantity, the log-likelihood, its slope, and the coordinates."""

    value: float
    loglik: float
    slope: float
    u: np.ndarray


class Ridge:
    def __init__(self, peak: Peak, quantity: Quantity) -> None:
        self.peak, self.quantity = peak, quantity
        self.surface, u, self.axes = peak.surface, peak.u, peak.axes
        if peak.on_bound:  # along the profile such parameters may leave their bounds
            likelihood, theta = peak.surface.likelihood, peak.theta.copy()
            for j in peak.on_bound:
                theta[j] = steps_inward(likelihood, peak.theta, j)[-2:, j].mean()
            self.surface = likelihood.surface(peak.fixed)
            u, self.axes = self.surface.coordinates(theta), np.eye(len(self.surface.free))
            inside = np.isin(self.surface.free, peak.surface.free)
            self.axes[np.ix_(inside, inside)] = peak.axes
        self.top = Stop(float(quantity.at(peak.theta[None])[0, 0]), peak.loglik, 0.0, u)
        self.inverse = np.linalg.inv(self.axes)
        #: A change in the quantity that the data can just tell apart.
        self.se = float(np.linalg.norm(slopes(quantity, self.surface, u[None], self.axes)))
        around = self.surface.natural(u + 2 * np.vstack([self.axes.T, -self.axes.T]))
        if not self.se > 0 and (quantity.at(around) != self.top.value).any():
            raise UndefinedQuantity(
                "The quantity has no slope at the estimate: it is flat there, or it jumps. A "
                'profile cannot follow it, so use `method="bootstrap"` or `"simulation"`.'
            )

    def pull(self, start: Stop, target: float, length: float) -> Stop:
        """Where a spring of this length, tied to `target`, comes to rest."""
        surface, stiffness = self.surface, STIFFNESS / length**2
        expand = surface.expander(self.axes)

        def energy(u: np.ndarray) -> np.ndarray:
            return stiffness * (self.quantity.at(surface.natural(u))[:, 0] - target) ** 2 / 2

        def tied(u: np.ndarray, which: np.ndarray, floor: np.ndarray) -> Quadratic:
            stretch = self.quantity.at(surface.natural(u))[:, 0] - target
            cost = stiffness * stretch**2 / 2
            local = expand(u, which, floor + cost)
            along = slopes(self.quantity, surface, u, self.axes)[:, 0] @ self.inverse
            along = along if local.axes is None else along @ local.axes[0]
            return Quadratic(
                local.value - cost,
                local.gradient - stiffness * stretch * along,
                local.curvature + stiffness * along[:, :, None] * along,
                local.axes,
            )

        # A parameter that has sunk onto its bound feels no force there, so lift it if that is free.
        sunk = surface.scale.bounded & (np.abs(start.u - self.top.u) > 6)
        u = np.array(
            [start.u, np.where(sunk, self.top.u + 6 * np.sign(start.u - self.top.u), start.u)]
        )
        if sunk.any():
            heights = surface.values(u) - energy(u)
            u = u[[int(heights[1] > heights[0] - 0.05)]]
        found = climb(tied, u[:1], surface.size, reach=1.0, tolerance=1e-9, relative_step=1e-2)
        value = float(self.quantity.at(surface.natural(found.x))[0, 0])
        stop = Stop(
            value, float(surface.values(found.x)[0]), stiffness * (value - target), found.x[0]
        )
        if stop.loglik > self.peak.loglik + RIVAL:
            self._refuse_higher_peak(stop.u)
        return stop

    def _refuse_higher_peak(self, u: np.ndarray) -> None:
        try:
            higher = maximize(self.surface, [u], from_nearby=True)
        except EstimationError:  # a degenerate spike is no rival
            return
        if higher.loglik <= self.peak.loglik + RIVAL:
            return
        message = (
            f"The profile of `{self.quantity.name}` found a higher peak: a log-likelihood of "
            f"{higher.loglik:.4f}, against this fit's {self.peak.loglik:.4f}. Fit again from "
            "there, with `model.fit(start=error.last)`, or from many starts."
        )
        raise higher.surface.error(
            "not_converged", self.quantity.positions or [], higher.u, message
        )

    def limit(self, side: float, units: float) -> float:
        """Where the profile first drops by `units` on one side, or how far the quantity can go."""
        if not self.se > 0:
            return self.top.value
        cutoff, here, length = self.peak.loglik - units, self.top, 0.7 * self.se
        for _ in range(MAX_STEPS):
            there = self.pull(here, here.value + side * length, length)
            if there.loglik < cutoff:
                return self._crossing(here, side * length, cutoff)
            gone, distance = (
                side * (there.value - here.value),
                side * (there.value - self.top.value),
            )
            if there.loglik > here.loglik + RIVAL or side * there.slope * gone > RIVAL:
                self._refuse_higher_peak(
                    there.u
                )  # past a valley, and the top may lie between steps
            change = abs(there.loglik - here.loglik)
            if gone <= 1e-10 * max(distance, self.se):  # the end of the quantity's range
                return self._within_bounds(here.value, side)
            # Judge a plateau early: far along it, a user's function is mostly rounding error.
            level = max(change, abs(there.slope) * gone) < 0.01 * (there.loglik - cutoff)
            if (level and gone > distance / 3 > 2 * self.se) or distance > 1e100 * self.se:
                return self._within_bounds(side * np.inf, side)
            here, length = there, gone * np.clip(0.6 / (change + 1e-9), 0.7, 2.0)
        message = f"The profile of `{self.quantity.name}` could not be followed to its limit."
        raise self.surface.error("not_converged", self.quantity.positions or [], here.u, message)

    def _crossing(self, inside: Stop, step: float, cutoff: float) -> float:
        from scipy.optimize import brentq  # slow to import, and seldom needed

        stops = [inside]

        def spare(share: float) -> float:
            stops.append(self.pull(inside, inside.value + share * step, abs(step)))
            return stops[-1].loglik - cutoff

        back = next(share for share in (0.0, -1.0, -4.0, -16.0) if spare(share) > 0)
        brentq(spare, back, 1.0, xtol=1e-6)
        return min(stops, key=lambda stop: abs(stop.loglik - cutoff)).value

    def _within_bounds(self, value: float, side: float) -> float:
        if self.quantity.positions is None:
            return value
        parameters, (j,) = self.surface.parameters, self.quantity.positions
        edge = (parameters.upper if side > 0 else parameters.lower)[j]
        return float(edge) if side * (edge - value) < 1e-5 * self.se or np.isinf(value) else value

    def at(self, value: float, start: Stop) -> Stop | None:
        """The profile at exactly this value, or None if the quantity cannot reach it."""
        stop = start
        for _ in range(30):
            gap = value - stop.value
            if abs(gap) < 1e-9 * self.se or (
                abs(gap) < 1e-3 * self.se and abs(gap * stop.slope) < 1e-3
            ):
                return stop._replace(value=value, loglik=stop.loglik + gap * stop.slope)
            stop = self.pull(stop, value, min(abs(gap), self.se) / 2)
            if not abs(value - stop.value) < 0.99 * abs(gap):
                break
        return None
