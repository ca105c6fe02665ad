"""Log-likelihoods can be compared only on the same outcomes, and tested only when nested."""

import numpy as np

from mlecourse.likelihood import Likelihood, Peak
from mlecourse.regressions.likelihood import FamilyLikelihood
from mlecourse.regressions.products import gram
from mlecourse.regressions.surface import FamilySurface


def _matching_orders(first: Likelihood, second: Likelihood) -> list[slice | np.ndarray]:
    """How to order each model's rows so that their labels line up."""
    aligned = first.index.equals(second.index)
    return [
        one.index.argsort() if one.index.is_unique and not aligned else slice(None)
        for one in (first, second)
    ]


def require_same_data(first: Likelihood, second: Likelihood, nested: bool) -> None:
    rows = _matching_orders(first, second)
    if first.n != second.n or not first.index[rows[0]].equals(second.index[rows[1]]):
        raise ValueError(
            f"The models were fitted to different rows ({first.n:,} and {second.n:,} of them), "
            "so their log-likelihoods cannot be compared. Drop rows with missing values from the "
            "table first, and fit both to what is left."
        )
    ours, theirs = (
        [column[order] for column in one.evidence()]
        for one, order in zip((first, second), rows, strict=True)
    )
    shared = [any(np.array_equal(column, other) for other in theirs) for column in ours]
    same = any(shared) or not ours or not theirs
    if isinstance(first, FamilyLikelihood) and isinstance(second, FamilyLikelihood):
        same = all(shared) and len(ours) == len(theirs)
        if same and first.family.continuous != second.family.continuous:
            raise ValueError(
                f"The {first.family.name} and {second.family.name} families cannot be compared: "
                "one gives densities and the other probabilities."
            )
    elif nested and type(first) is type(second):
        same = all(shared)  # which column is the outcome is unknown, so the larger must use all
    if not same:
        raise ValueError(
            "The models have different outcomes, so their log-likelihoods cannot be compared."
        )


def require_nested(small: Peak, large: Peak) -> None:
    """For two regressions: whatever the smaller predictors can be, the larger can be too."""
    inner, outer = small.surface, large.surface
    if not (isinstance(inner, FamilySurface) and isinstance(outer, FamilySurface)):
        return
    family, wider = inner.likelihood.family, outer.likelihood.family
    nested = family.name in (wider.name, *wider.contains)
    orders = _matching_orders(inner.likelihood, outer.likelihood)
    n, rng = inner.chain.n, np.random.default_rng(0)
    for one, other in zip(inner.chain.predictors, outer.chain.predictors, strict=False):
        # If arbitrary combinations of the smaller model's columns are on offer, they all are.
        wanted = np.zeros((3, n))
        wanted[:2] += one.matrix.times(rng.standard_normal((2, len(one.matrix))))
        wanted[2] += 0.0 if one.offset is None else one.offset
        wanted[:, orders[1]] = wanted[:, orders[0]].copy()
        wanted[2] -= 0.0 if other.offset is None else other.offset
        # Cutpoints stand in for an intercept.
        offered = other.matrix if wider.intercept else other.matrix.after_ones()
        sums = offered.through_mix(offered.sums(wanted)) * offered.width / n
        left = wanted - offered.times(np.linalg.lstsq(gram(offered), sums.T)[0].T)
        nested &= bool(
            (np.linalg.norm(left, axis=1) <= 1e-6 * np.linalg.norm(wanted, axis=1) + 1e-9).all()
        )
    if not nested:
        raise ValueError(
            "The smaller model is not a special case of the larger, so a likelihood-ratio test "
            "does not apply. Use `compare` for models that are not nested."
        )
