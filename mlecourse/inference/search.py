"""Where a fit starts, and how any of the course's optimizers can carry it towards the peak."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any, cast

import numpy as np

from mlecourse.errors import EstimationError, listed, nearest, require_count
from mlecourse.inference.maximize import maximize
from mlecourse.likelihood import Likelihood, Peak, Surface
from mlecourse.optimize import METHODS, Result
from mlecourse.optimize.problem import Seed
from mlecourse.parameters import Point
from mlecourse.regressions.surface import FamilySurface

GLOBAL = ("grid_search", "anneal", "genetic")
MAX_STARTS = 10_000
#: In a regression's whitened coordinates, any plausible estimate is this near the start.
HALF_WIDTH = 5.0


def find_peak(
    likelihood: Likelihood,
    method: str,
    start: Point | None,
    starts: int | Sequence[Point] | None,
    fixed: Mapping[str, Any] | None,
    options: Mapping[str, Any],
    seed: Seed,
) -> tuple[Peak, Result | None]:
    """The highest peak, and the best result of any optimizer that searched before Newton."""
    held = likelihood.parameters.assigned({} if fixed is None else fixed)
    likelihood.parameters.require_inside(held, "fixed value")
    surface = likelihood.surface(held)
    points, result = read_starts(surface, start, starts, seed), None
    if (method != "newton" or options) and len(surface.free):
        ends = [search(surface, u, method, options, seed) for u in points]
        points, result = (
            [u for u, _ in ends],
            max((end for _, end in ends), key=lambda end: end.value),
        )
    try:
        peak = maximize(surface, points)
    except EstimationError:
        if not likelihood.has_derivatives or (start is None and starts is None and result is None):
            raise
        # A poor start must not be mistaken for a fault in a regression's data.
        peak = maximize(surface, surface.starts())
    if peak.on_bound and not len(peak.u) and surface.is_upside_down():
        message = (
            "Every parameter ran to a bound, and between the bounds the function has a valley. Is "
            "the sign right? It must return the log-likelihood itself, not its negative."
        )
        raise peak.surface.error("not_converged", peak.on_bound, peak.u, message)
    return peak, result


def read_starts(
    surface: Surface, start: Point | None, starts: int | Sequence[Point] | None, seed: Seed
) -> list[np.ndarray]:
    """The starts in the surface's coordinates. Names left out of one keep their usual start."""
    found = surface.starts()
    points, count = [] if start is None else [start], 0
    if np.isscalar(starts):
        count = require_count("starts", starts, 1, MAX_STARTS)
    elif starts is not None:
        points += list(cast(Sequence[Point], starts))
        if not points:
            raise ValueError("`starts` is empty. Give a number, or a list of points.")
    if points:
        usual = surface.natural(found[0])
        found = [_read_start(surface, point, usual) for point in points]
    if points or surface.held:
        for u in found:
            surface.likelihood.require_defined(surface.natural(u))
    if count:
        found += _scattered(
            surface, found[0], max(count - len(found), 0), np.random.default_rng(seed)
        )
    return found


def _read_start(surface: Surface, point: Point, usual: np.ndarray) -> np.ndarray:
    theta = surface.parameters.vector(point, usual)
    surface.parameters.require_inside({j: theta[j] for j in surface.free}, "start")
    return surface.coordinates(theta)


def _scattered(
    surface: Surface, u: np.ndarray, count: int, rng: np.random.Generator
) -> list[np.ndarray]:
    """Starts spread evenly between finite bounds, and around `u` where there are none."""
    scale, found = surface.scale, []
    for _ in range(20):
        points = u + 0.5 * surface.size(u) * rng.standard_normal((count, len(u)))
        strata = rng.permuted(np.tile(np.arange(count), (len(scale.two), 1)), axis=1).T
        shares = (strata + rng.random(strata.shape)) / max(count, 1)
        points[:, scale.two] = np.log(shares / (1 - shares))
        found += list(points[np.isfinite(surface.values(points))]) if count else []
        if len(found) >= count:
            break
    return found[:count]


def search(
    surface: Surface, u: np.ndarray, method: str, options: Mapping[str, Any], seed: Seed
) -> tuple[np.ndarray, Result]:
    """Where an optimizer ends from `u`, and its result on the parameters' own scale."""
    if method not in METHODS:
        raise ValueError(f"There is no method `{method}`. {nearest(method, METHODS)}")
    takes = list(inspect.signature(METHODS[method]).parameters)[2:]
    if unknown := [name for name in options if name not in takes]:
        raise ValueError(f"`{method}` has no option `{unknown[0]}`. {nearest(unknown[0], takes)}")
    offered: dict[str, Any] = {"seed": seed}
    natural: Callable[[np.ndarray], np.ndarray] = surface.natural
    x = u

    if "bounds" in options or (
        not surface.likelihood.has_derivatives and method in (*GLOBAL, "lbfgsb")
    ):
        x, natural = surface.natural(u)[surface.free], surface.filled
        offered["bounds"] = _box(surface, method in GLOBAL and "bounds" not in options, method)
    elif isinstance(surface, FamilySurface):
        chain, weights = surface.chain, surface.likelihood.weights
        offered["gradient"] = lambda u: chain.gradient(u, weights)
        offered["hessian"] = lambda u: -chain.expand(u[None], weights).curvature[0]
        if method in GLOBAL:
            offered["bounds"] = np.column_stack([u - HALF_WIDTH, u + HALF_WIDTH])

    values = surface.values if x is u else lambda x: surface.likelihood.values(natural(x))

    def loglik(x: np.ndarray) -> float:
        return float(values(x[None])[0])

    given = {name: value for name, value in offered.items() if name in takes} | dict(options)
    result = METHODS[method](loglik, x, **given)
    end, root = natural(result.x), result.inverse_hessian
    if root is not None:
        jacobian = surface.jacobian(result.x) if x is u else np.eye(len(end))[:, surface.free]
        root = jacobian @ root @ jacobian.T
    converted = replace(result, x=end, path=natural(result.path), inverse_hessian=root)
    return result.x if x is u else surface.coordinates(end), converted


def _box(surface: Surface, must_be_finite: bool, method: str) -> np.ndarray:
    parameters = surface.parameters
    box = np.column_stack([parameters.lower, parameters.upper])[surface.free]
    if must_be_finite and (open_ended := surface.free[~np.isfinite(box).all(axis=1)]).size:
        raise ValueError(
            f"`{method}` searches a whole box, so every parameter needs finite bounds. Give the "
            f"model `bounds` with both ends for {listed(parameters.index[open_ended])}."
        )
    return box


def newton_result(peak: Peak) -> Result:
    """The climb that finished a fit, in the form that every optimizer returns."""
    path = np.array([*peak.earlier, *peak.surface.natural(np.array(peak.climb.path))])
    message = "the score is zero and the information is positive definite"
    return Result(peak.theta, peak.loglik, path, peak.climb.evaluations, True, message)
