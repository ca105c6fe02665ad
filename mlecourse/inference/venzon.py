"""Profile limits by Newton's method, all at once (Venzon and Moolgavkar, 1988).

At a limit the log-likelihood has dropped by the given amount, and its gradient is opposite to the
quantity's: nothing more can be gained without moving the quantity back. Those equations have other
solutions too, so each is checked, and NaN stands for any that is in doubt.
"""

import numpy as np

from mlecourse.inference.information import slopes
from mlecourse.likelihood import Peak
from mlecourse.optimize.quadratic import solve_peaked
from mlecourse.quantity import Quantity

MAX_STEPS = 25
#: The last step, in standard errors. The error that it leaves in a limit is about its square.
LAST_STEP = 1e-3
#: Points on the way to a limit. On a curved ridge they are solved for one after another.
SHARES = np.linspace(0, 1, 5)


class Equations:
    """The limits of `elements` on their `sides` (±1). `w` is in standard errors from the peak."""

    def __init__(
        self, peak: Peak, quantity: Quantity, elements: np.ndarray, sides: np.ndarray
    ) -> None:
        self.peak, self.quantity, self.elements, self.sides = peak, quantity, elements, sides
        self.expand = peak.surface.expander_near(peak)

    def solve(self, units: float) -> np.ndarray:
        z, every = np.sqrt(2 * units), np.arange(len(self.elements))
        along = slopes(self.quantity, self.peak.surface, self.peak.u[None], self.peak.axes)
        wald = z * self._heading(along[0, self.elements], every)
        w = self._newton(0 * wald, wald, every, z, LAST_STEP)
        t = SHARES[:, None, None]
        limits = self._ends(t * wald + t * t * (w - wald), every, z)

        if len(rest := every[np.isnan(limits)]):
            path, tangent = [np.zeros_like(wald[rest])], wald[rest] * SHARES[1]
            for share in SHARES[1:]:
                bend = path[-1] - 2 * path[-2] + path[-3] if len(path) > 2 else 0.0
                last_step = LAST_STEP if share == 1 else 0.2
                path.append(
                    self._newton(path[-1], path[-1] + tangent + bend, rest, share * z, last_step)
                )
                tangent = path[-1] - path[-2]
            # The stages lie on the ridge by construction, so look between them.
            between = np.vander(np.linspace(0, 1, 13), len(SHARES)) @ np.linalg.inv(
                np.vander(SHARES)
            )
            limits[rest] = self._ends(np.tensordot(between, path, axes=1), rest, z)
        return limits

    def _newton(
        self, safe: np.ndarray, w: np.ndarray, which: np.ndarray, z: float, last_step: float
    ) -> np.ndarray:
        """The points on the ridge that are z²/2 down. A stray step backs off towards `safe`."""
        peak, safe, w, k = self.peak, safe.copy(), w.copy(), w.shape[1]
        live, solved = np.flatnonzero(~np.isnan(w[:, 0])), np.zeros(len(w), dtype=bool)
        for _ in range(MAX_STEPS):
            if not len(live):
                break
            u = self._point(w[live])
            local = self.expand(u, which[live], np.full(len(live), -np.inf)).along(peak.axes)
            ahead = self._heading(self._slopes(u, which[live]), which[live])
            # Stiffened ahead, the curvature has a peak if the other parameters have a maximum.
            stiff = local.curvature + 1e3 * ahead[:, :, None] * ahead[:, None, :]
            usable = np.isfinite(local.value + local.gradient.sum(axis=1) + stiff.sum(axis=(1, 2)))
            stiff[~usable] = np.eye(k)
            both = solve_peaked(stiff, np.stack([local.gradient, ahead], axis=2))
            uphill, along = both.transpose(2, 0, 1)
            along /= np.vecdot(along, ahead)[:, None]
            across = uphill - along * np.vecdot(uphill, ahead)[:, None]  # back to the ridge
            gain, slope = np.vecdot(local.gradient, across) / 2, np.vecdot(local.gradient, along)
            root = np.sqrt(2 * (peak.loglik - local.value - gain))  # nearly linear, unlike the drop
            reach = np.vecdot(w[live], ahead).clip(min=z) / 2
            onward = np.where(gain < 0.1, (root * (root - z) / slope).clip(-reach, reach), 0.0)
            usable &= (gain >= 0.1) | ((slope < 0) & (root > 0))

            good, step = live[usable], (across + onward[:, None] * along)[usable]
            safe[good], w[live] = (
                w[good],
                np.where(usable[:, None], w[live], (w[live] + safe[live]) / 2),
            )
            w[good] += step
            solved[good] = (2 * gain + (root - z) ** 2)[usable] < last_step**2
            live = live[~solved[live]]
        return np.where(solved[:, None], w, np.nan)

    def _ends(self, paths: np.ndarray, which: np.ndarray, z: float) -> np.ndarray:
        """The quantity at the end of each path from the peak, or NaN unless the way is clear.

        The drop and the quantity must both grow steadily: no valley, no other peak, and no pole.
        """
        peak, limits = self.peak, np.full(len(which), np.nan)
        good = np.flatnonzero(~np.isnan(paths).any(axis=(0, 2)))
        u, shares = self._point(paths[:, good]), np.linspace(0, 1, len(paths))[1:-1, None]
        heights = peak.surface.values(u[1:-1].reshape(-1, u.shape[2])).reshape(len(shares), -1)
        steady = (np.abs(np.sqrt(2 * (peak.loglik - heights)) / z - shares) < 0.15).all(axis=0)
        values = self.quantity.at(peak.surface.natural(u.reshape(-1, u.shape[2])))
        values = values.reshape(len(u), len(good), len(self.quantity))
        values = values[:, np.arange(len(good)), self.elements[which[good]]]
        steady &= (self.sides[which[good]] * np.diff(values, axis=0) > 0).all(axis=0)
        limits[good[steady]] = values[-1, steady]
        return limits

    def _point(self, w: np.ndarray) -> np.ndarray:
        return self.peak.u + w @ self.peak.axes.T

    def _heading(self, along: np.ndarray, which: np.ndarray) -> np.ndarray:
        return self.sides[which, None] * along / np.linalg.norm(along, axis=1, keepdims=True)

    def _slopes(self, u: np.ndarray, which: np.ndarray) -> np.ndarray:
        peak, positions, elements = self.peak, self.quantity.positions, self.elements[which]
        if positions is not None:  # only the direction matters, and a parameter's is constant
            return peak.surface.mixture[np.array(positions)[elements]] @ peak.axes
        return slopes(self.quantity, peak.surface, u, peak.axes)[np.arange(len(u)), elements]
