"""Why a regression has no peak.

The covariates are whitened, so the information is small in some direction only if the rows which
that direction moves have stopped caring: they are already fitted perfectly, or a parameter has run
to the edge of its range. The parameters that such a direction changes are the ones at fault.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from mlecourse.errors import EstimationError, Problem, counted, listed
from mlecourse.likelihood import Diagnosis
from mlecourse.optimize.damped_newton import Climb

if TYPE_CHECKING:
    from mlecourse.regressions.likelihood import FamilyLikelihood
    from mlecourse.regressions.surface import FamilySurface

#: Information per row below this is none. A well-determined direction has about 0.1.
FLAT = 1e-8


def collinearity(likelihood: FamilyLikelihood, positions: np.ndarray) -> EstimationError:
    parameters = likelihood.parameters
    names = [parameters.names[position] for position in positions]
    if len(names) == 1:
        message = (
            f"{listed(names)} is the same in every row, so it has no effect to estimate. Drop it."
        )
    else:
        message = (
            f"{listed(names)} are collinear: one is a combination of the others, so the data "
            "cannot tell their effects apart. Drop one from the formula, or hold it with `fixed=`."
        )
    return EstimationError(
        message, "collinearity", names, parameters.series(np.full(len(parameters), np.nan))
    )


def diagnose(surface: FamilySurface, climb: Climb) -> Diagnosis:
    u, local, family = climb.x[0], climb.quadratic.take(0), surface.likelihood.family
    if not np.isfinite(local.value):
        raise ValueError(
            "The log-likelihood is not finite at the start. Check `start` and `fixed`."
        )
    bends, directions = np.linalg.eigh(np.nan_to_num(local.curvature))
    is_flat = np.abs(bends) < max(FLAT * surface.chain.n, 1e-13 * bends[-1])
    flat = directions[:, is_flat]
    moved = np.linalg.norm(surface.basis @ flat, axis=1) / np.linalg.norm(surface.basis, axis=1)
    blamed, positive = moved > 1e-3, surface.scale.bounded

    def found(
        problem: Problem, which: np.ndarray, message: str, levels_off: bool = True
    ) -> Diagnosis:
        positions = [int(position) for position in surface.free[which]]
        names = surface.parameters.names
        positions = [j for j in positions if not names[j].endswith("Intercept")] or positions
        message = message.replace("{names}", listed(names[j] for j in positions))
        return Diagnosis(surface.error(problem, positions, u, message), levels_off)

    # A vanishing spread makes the information about the coefficients explode.
    exact = positive & (np.abs(u - climb.path[0]) > 10) & (bends[-1] > 1e8 * surface.likelihood.n)
    if exact.any():
        return found(
            "boundary", positive,
            "The formula fits the outcome exactly, so the log-likelihood grows without limit as "
            "{names} runs to the edge of its range. Is the outcome among the covariates, or are "
            "there too few rows?", levels_off=False,
        )  # fmt: skip
    for predictor, eta in zip(family.predictors, surface.chain.predictors, strict=True):
        within = np.zeros(len(u), dtype=bool)
        within[eta.span] = True
        if predictor.kind == "zero_formula" and within.any() and eta(u[None]).max() < -15:
            return found(
                "boundary",
                within,
                f"The chance of a certain zero falls to nothing, so {{names}} has no finite "
                f"estimate. {family.advice}",
            )
    if (blamed & ~positive).any():
        return found(
            "separation", blamed & ~positive,
            f"There is no finite estimate of {{names}}: {_perfect_rows(surface, flat)} can be "
            "predicted perfectly (separation), so the log-likelihood keeps rising as the "
            "coefficients grow. Merge sparse levels, drop the term, or hold it at several values "
            "with `fixed=` to find a one-sided limit.",
        )  # fmt: skip
    if blamed.any():
        return found(
            "boundary",
            blamed,
            f"There is no finite estimate of {{names}}: the log-likelihood keeps rising as it "
            f"grows. {family.advice}",
        )
    return found(
        "not_converged", np.ones(len(u), dtype=bool),
        "The search stopped short of a peak in {names}. Try another `start`, several "
        "(`starts=20`), or a simpler formula, and look for extreme values in the data.",
        levels_off=False,
    )  # fmt: skip


def _perfect_rows(surface: FamilySurface, flat: np.ndarray) -> str:
    """The rows that the flat directions move, and what they have in common."""
    moves = [eta.matrix.times(flat[eta.span].T) for eta in surface.chain.predictors]
    if not surface.likelihood.family.intercept:  # what counts is a row's move against the cutpoints
        moves = [moves[0] - np.mean(moves[1:], axis=0)]
    change = sum((np.linalg.norm(move, axis=0) for move in moves), np.zeros(surface.chain.n))
    rows, table = change > 1e-3 * change.max(), surface.likelihood.table.frame
    if rows.all():
        return "the outcome"
    shared = [
        f"{name} = {column[rows].iloc[0]}"
        for name, column in table.items()
        if column[rows].nunique() == 1 < column.nunique()
    ]
    return f"the {counted(int(rows.sum()), 'row')}" + (
        f" with {listed(shared, quote='')}" if shared else " it affects"
    )
