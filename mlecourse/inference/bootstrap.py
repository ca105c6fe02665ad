"""The bootstrap: its refits, and the percentile and BCa limits that they give."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING, Any, cast

import numpy as np
import pandas as pd
from scipy import special

from mlecourse.display import Intervals, Report
from mlecourse.errors import (
    EstimationError,
    Problem,
    listed,
    require_choice,
    require_count,
    require_level,
)
from mlecourse.inference.information import slopes, unit_scores
from mlecourse.inference.parallel import in_batches
from mlecourse.inference.refits import Refitter
from mlecourse.inference.simulation import percentiles
from mlecourse.likelihood import Peak
from mlecourse.optimize.problem import Seed, quietly
from mlecourse.quantity import Quantity, Wanted, read_quantity

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MAX_REFITS = 1_000_000


class Bootstrap:
    """The refits of a bootstrap, as `Fit.bootstrap` returns them.

    Attributes
    ----------
    params : DataFrame
        One row for each refit that succeeded.
    se : Series
        The standard deviation of each parameter over those refits.
    failed : int
        How many refits found no maximum.
    causes : dict
        Those failures, counted by cause.

    Examples
    --------
    >>> recessions = mle.datasets.load("recessions")
    >>> fit = mle.regression("months ~ 1", recessions, family="exponential").fit()
    >>> boot = fit.bootstrap(500, seed=1)
    >>> boot.params.shape, boot.failed
    ((500, 1), 0)
    """

    def __init__(
        self,
        peak: Peak,
        draws: int,
        kind: str,
        clusters: np.ndarray | None,
        seed: Seed,
        workers: int,
    ) -> None:
        require_choice("kind", kind, ("cases", "parametric"))
        if kind == "parametric" and clusters is not None:
            raise ValueError(
                "A parametric bootstrap draws each row independently, so it cannot respect "
                'clusters. Use `kind="cases"`.'
            )
        self.draws, self.kind = require_count("draws", draws, 2, MAX_REFITS), kind
        self._peak, self._clusters = peak, clusters
        likelihood = peak.surface.likelihood
        if kind == "cases":
            likelihood.require_resamplable(peak.theta)
        by_weights = kind == "cases" and likelihood.takes_weights(peak.theta)
        refitter = Refitter(peak, clusters, by_weights)
        work = refitter.cases if kind == "cases" else refitter.parametric
        batches = in_batches(work, self.draws, refitter.batch_size, seed, workers, "refits")
        theta = np.concatenate([theta for theta, _ in batches])
        self.causes = dict(
            Counter(cause for _, causes in batches for cause in causes).most_common()
        )
        self.failed = sum(self.causes.values())
        self._theta = theta[~np.isnan(theta[:, 0])]

    @property
    def params(self) -> pd.DataFrame:
        return pd.DataFrame(self._theta, columns=self._peak.surface.parameters.index, copy=True)

    @property
    def se(self) -> pd.Series:
        se = self.params.std().rename("se")
        se.iloc[list(self._peak.fixed)] = np.nan
        return se

    @quietly
    def interval(
        self, quantity: Wanted = None, method: str | None = None, *, level: float = 0.95
    ) -> Intervals:
        """Limits from the refits, by the `bca` or the `percentile` method.

        BCa is the default wherever row scores give its acceleration. That leaves percentiles for a
        parametric bootstrap, a fit on a bound, and a log-likelihood that returns only its sum.

        Examples
        --------
        >>> fit = mle.regression("y ~ 1", {"y": [2, 4, 4, 5, 7, 9]}, family="exponential").fit()
        >>> fit.bootstrap(seed=1).interval(lambda p: np.exp(p["Intercept"])).round(1)
        95% BCa bootstrap  estimate  lower  upper
        quantity                5.2    3.5    7.3
        """
        peak = self._peak
        found = read_quantity(quantity, peak.surface.parameters, peak.theta)
        method = method or self.usual_method
        limits = self.limits(found, method, require_level(level))
        label = f"{'BCa' if method == 'bca' else method} bootstrap"
        label += f" ({self.failed:,} of {self.draws:,} failed)" if self.failed else ""
        return Intervals.build(found, peak.theta, limits, label, level)

    @property
    def usual_method(self) -> str:
        has_scores = self._peak.surface.likelihood.has_rows and not self._peak.on_bound
        return "bca" if self.kind == "cases" and has_scores else "percentile"

    def limits(self, quantity: Quantity, method: str, level: float) -> np.ndarray:
        require_choice("method", method, ("bca", "percentile"))
        if method == "bca" and self.usual_method != "bca":
            raise ValueError(
                "BCa limits need a bootstrap of cases, one log-likelihood per row, and no "
                'parameter on a bound. Use `method="percentile"`.'
            )
        tail = (1 - level) / 2
        if self._failures_fill(tail):
            raise self._refusal(level)
        values = quantity.at(self._theta)
        shares = np.tile([tail, 1 - tail], (len(quantity), 1))
        return percentiles(
            values, self._adjusted(quantity, values, shares) if method == "bca" else shares
        )

    def _adjusted(self, quantity: Quantity, values: np.ndarray, shares: np.ndarray) -> np.ndarray:
        """Move the percentiles for the refits' bias, and for the skew of the units' influence."""
        peak = self._peak
        estimate = quantity.at(peak.theta[None])
        tied = np.abs(values - estimate) <= 1e-7 * values.std(axis=0)
        below = np.where(tied, 0.5, values < estimate).mean(axis=0)
        bias = special.ndtri(np.clip(below, 0.5 / len(values), 1 - 0.5 / len(values)))[:, None]

        scores, weights = unit_scores(peak, self._clusters)
        influence = scores @ slopes(quantity, peak.surface, peak.u[None], peak.axes)[0].T
        squares = influence * influence
        acceleration = np.nan_to_num(
            weights @ (squares * influence) / (6 * (weights @ squares) ** 1.5)
        )
        z = bias + special.ndtri(shares)
        return special.ndtr(bias + z / np.maximum(1 - acceleration[:, None] * z, 1e-9))

    def _failures_fill(self, tail: float) -> bool:
        return self.failed > tail * self.draws * (1 + 1e-9)

    def _failures(self) -> str:
        causes = listed((f"{count:,} by {cause}" for cause, count in self.causes.items()), quote="")
        return f"{self.failed:,} of {self.draws:,} refits failed" + (
            f" ({causes})" if causes else ""
        )

    def _refusal(self, level: float) -> EstimationError:
        message = (
            f"{self._failures()}. That is more than one tail of a {100 * level:g}% interval, so "
            'the rest cannot say where its limits lie. Use `method="profile"`.'
        )
        cause = cast(Problem, next(iter(self.causes)))
        return self._peak.surface.error(cause, [], self._peak.u, message)

    @quietly
    def plot(self, quantity: Wanted = None, ax: Axes | None = None) -> Any:
        """Draw the refits of a quantity with its 95% limits; by default, of every parameter.

        Examples
        --------
        >>> fit = mle.regression("y ~ 1", {"y": [2, 4, 4, 5, 7, 9]}, family="exponential").fit()
        >>> ax = fit.bootstrap(200, seed=1).plot("Intercept")
        """
        from mlecourse import plots
        from mlecourse.plots.axes import panels

        peak = self._peak
        found = read_quantity(quantity, peak.surface.parameters, peak.theta)
        refused = self._failures_fill(0.025)
        axes = panels(len(found), ax)
        for j, panel in enumerate(axes):
            one = found.element(j)
            plots.distribution(
                one.at(self._theta)[:, 0],
                name=one.name,
                estimate=one(peak.theta),
                limits=None if refused else list(self.limits(one, self.usual_method, 0.95)[0]),
                ax=panel,
            )
        return axes[0] if len(axes) == 1 else axes

    def _report(self) -> Report:
        peak = self._peak
        unit = "rows" if self._clusters is None else f"{self._clusters.max() + 1:,} clusters"
        title = "Parametric bootstrap" if self.kind == "parametric" else f"Bootstrap of {unit}"
        columns = {"estimate": peak.theta, "bias": self.params.mean() - peak.theta, "se": self.se}
        return Report.build(
            columns, peak.surface.parameters.index, [f"{title}: {self._failures()}."]
        )

    def __repr__(self) -> str:
        return repr(self._report())

    def _repr_html_(self) -> str:
        return self._report()._repr_html_()
