"""What a user holds after fitting. The work is done in `mlecourse.inference`."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import special

from mlecourse.display import Coverage, Intervals, Report, draws_table
from mlecourse.errors import counted, listed, require_choice, require_level
from mlecourse.inference import curves, intervals
from mlecourse.inference.bootstrap import Bootstrap
from mlecourse.inference.coverage import Study
from mlecourse.inference.information import Uncertainty, read_clusters
from mlecourse.inference.search import newton_result
from mlecourse.inference.simulation import draw_parameters, require_draws, simulate
from mlecourse.inference.support import holding_others
from mlecourse.model import Model
from mlecourse.optimize import Result
from mlecourse.optimize.problem import Seed, quietly
from mlecourse.quantity import Quantity, Wanted, read_quantity


class Fit:
    """A model at its maximum, as `Model.fit` returns it.

    A quantity, wherever a method takes one, is a parameter's name, a list of names, a regression's
    `expected`, `difference`, `ratio` or `survival`, or any function of `p`, the parameters by name.
    A `seed` is an integer or a Generator.

    Attributes
    ----------
    model : Model
    loglik : float
    aic : float
    bic : float
    n : int
        The number of observations.
    k : int
        The number of estimated parameters.

    Examples
    --------
    >>> mle.regression("y ~ 1", {"y": [2, 4, 4, 5, 7, 9]}, family="exponential").fit()
    Exponential regression: y ~ 1
    6 observations, log-likelihood -15.853, AIC 33.71
    <BLANKLINE>
              estimate      se      z    p_value
    Intercept    1.642  0.4082  4.023  5.755e-05
    """

    def __init__(self, model: Model, uncertainty: Uncertainty, search: Result | None) -> None:
        self.model, self.uncertainty, self._search = model, uncertainty, search
        self._peak, self._parameters = uncertainty.peak, model.likelihood.parameters
        self.loglik, self.n = self._peak.loglik, model.likelihood.n
        self.k = len(self._parameters) - len(self._peak.fixed)
        self.aic = 2 * self.k - 2 * self.loglik
        self.bic = float(self.k * np.log(self.n) - 2 * self.loglik)

    @property
    def params(self) -> pd.Series:
        """The estimates."""
        return self._parameters.series(self._peak.theta, "estimate")

    @property
    def se(self) -> pd.Series:
        """The standard errors; NaN for a parameter that is fixed or on its bound."""
        return self._parameters.series(np.linalg.norm(self.uncertainty.root, axis=1), "se")

    @property
    def cov(self) -> pd.DataFrame:
        """The covariance of the estimates: the inverse observed information, or the sandwich."""
        root, index = self.uncertainty.root, self._parameters.index
        return pd.DataFrame(root @ root.T, index, index)

    @property
    def on_bound(self) -> list[str]:
        """The parameters whose estimates lie on a bound."""
        return [self._parameters.names[j] for j in self._peak.on_bound]

    @property
    @quietly
    def fitted(self) -> pd.Series | pd.DataFrame:
        """A regression's expected outcome, or probabilities, for each row."""
        return self.model._fitted(self._peak.theta)

    @cached_property
    def search(self) -> Result:
        """The optimizer's result, with its point and path on the parameters' own scale."""
        return self._search or newton_result(self._peak)

    def summary(self) -> pd.DataFrame:
        """Estimates, standard errors, and Wald tests against zero, under notes on the fit.

        Examples
        --------
        >>> fit = mle.regression("y ~ 1", {"y": [2, 4, 4, 5, 7, 9]}, family="normal").fit()
        >>> list(fit.summary().columns)
        ['estimate', 'se', 'z', 'p_value']
        """
        parameters, clusters = self._parameters, self.uncertainty.clusters
        notes = [*self.model.notes]
        notes.append(
            f"{counted(self.n, 'observation')}, log-likelihood {self.loglik:.3f}, "
            f"AIC {self.aic:.2f}"
        )
        if self.uncertainty.robust:
            units = "" if clusters is None else f", for {clusters.max() + 1:,} clusters"
            notes.append(f"Robust (sandwich) standard errors{units}.")
        if fixed := [parameters.names[j] for j in self._peak.fixed]:
            notes.append(f"Held fixed: {listed(fixed, quote='')}.")
        if self.on_bound:
            notes.append(
                f"On a bound, and so with no standard error: {listed(self.on_bound, quote='')}."
            )
        # A test against zero means nothing where zero is out of range.
        z = (self.params / self.se).where((parameters.lower < 0) & (parameters.upper > 0))
        columns = {
            "estimate": self.params,
            "se": self.se,
            "z": z,
            "p_value": 2 * special.ndtr(-z.abs()),
        }
        return Report.build(columns, parameters.index, notes)

    @quietly
    def interval(
        self,
        quantity: Wanted = None,
        *,
        method: str | None = None,
        level: float = 0.95,
        draws: int | None = None,
        seed: Seed = None,
        workers: int = 1,
    ) -> Intervals:
        """A table of `estimate`, `lower` and `upper` for a quantity; by default, every parameter.

        `method` is `wald` (the delta method), `profile`, `bootstrap` (2,000 draws unless told) or
        `simulation` (5,000). The default is `profile`, but `wald` for a robust fit, a curve, or a
        function that returns a vector. Bands are pointwise. The table has a `.plot()`.

        Examples
        --------
        >>> fit = mle.regression("y ~ 1", {"y": [2, 4, 4, 5, 7, 9]}, family="exponential").fit()
        >>> fit.interval(lambda p: {"mean": np.exp(p["Intercept"])}).round(2)
        95% profile  estimate  lower  upper
        mean             5.17   2.55   13.0
        """
        found = self._quantity(quantity)
        if method is None:
            method = "wald" if found.is_curve or self.uncertainty.robust else "profile"
        require_choice("method", method, intervals.METHODS)
        return intervals.interval(self.uncertainty, found, method, level, draws, seed, workers)

    @quietly
    def support_limits(
        self, units: float = 2, method: str = "profile", *, quantity: Wanted = None
    ) -> Intervals:
        """Where the log-likelihood is `units` below its maximum, for each parameter.

        A `profile` maximizes over the other parameters; a `slice` holds them still.

        Examples
        --------
        >>> fit = mle.regression("y ~ 1", {"y": [2, 4, 4, 5, 7, 9]}, family="exponential").fit()
        >>> fit.support_limits().round(2)
        2-unit profile  estimate  lower  upper
        Intercept           1.64   0.92   2.59
        """
        if not (isinstance(units, int | float | np.number) and 0 < units < np.inf):
            raise ValueError(f"`units` must be a positive number, not {units!r}.")
        found = self._quantity(quantity)
        limits = intervals.support_limits(self.uncertainty, found, method, units)
        return Intervals.build(found, self._peak.theta, limits, f"{units:g}-unit {method}", None)

    @quietly
    def profile(self, quantity: Wanted, values: ArrayLike | int = 61) -> curves.Curve:
        """The highest log-likelihood at each value of a quantity: those given, or that many.

        Examples
        --------
        >>> fit = mle.regression("y ~ 1", {"y": [2, 4, 4, 5, 7, 9]}, family="normal").fit()
        >>> fit.profile("Intercept", [3, 5]).loglik.round(2).tolist()
        [-15.37, -13.44]
        """
        intervals.refuse_robust(self.uncertainty, "A profile")
        return curves.trace(
            self._peak, self._quantity(quantity).single("A profile"), values, "profile"
        )

    @quietly
    def slice(self, name: str, values: ArrayLike | int = 61) -> curves.Curve:
        """The log-likelihood along one parameter, with the others held at their estimates.

        Examples
        --------
        >>> fit = mle.regression("y ~ 1", {"y": [2, 4, 4, 5, 7, 9]}, family="normal").fit()
        >>> fit.slice("Intercept", [3, 5]).loglik.round(2).tolist()
        [-16.16, -13.44]
        """
        intervals.refuse_robust(self.uncertainty, "A slice")
        peak = holding_others(self._peak, [self._parameters.position(name)])
        return curves.trace(peak, self._quantity(name), values, "slice")

    @quietly
    def surface(
        self,
        a: str,
        b: str,
        values: tuple[ArrayLike, ArrayLike] | int = 41,
        *,
        method: str = "profile",
    ) -> curves.Grid:
        """The log-likelihood over two parameters, at a pair of lists of values or that many each.

        A `profile` maximizes over any other parameters; a `slice` holds them still.

        Examples
        --------
        >>> fit = mle.regression("y ~ 1", {"y": [2, 4, 4, 5, 7, 9]}, family="normal").fit()
        >>> fit.surface("Intercept", "sigma")
        The log-likelihood at 41 values of Intercept by 41 of sigma
        """
        require_choice("method", method, ("profile", "slice"))
        intervals.refuse_robust(self.uncertainty, "A surface")
        return curves.survey(self._peak, (a, b), values, method)

    @quietly
    def bootstrap(
        self,
        draws: int = 2000,
        *,
        kind: str = "cases",
        cluster: Any = None,
        seed: Seed = None,
        workers: int = 1,
    ) -> Bootstrap:
        """Refit the model to resampled rows, or with ``kind="parametric"`` to redrawn outcomes.

        `cluster` names a column whose groups are resampled whole. `workers` goes to joblib (-1 for
        all), and does not change the result.

        Examples
        --------
        >>> fit = mle.regression("y ~ 1", {"y": [2, 4, 4, 5, 7, 9]}, family="exponential").fit()
        >>> fit.bootstrap(seed=1).se.round(1).to_dict()
        {'Intercept': 0.2}
        """
        likelihood = self.model.likelihood
        clusters = (
            self.uncertainty.clusters if cluster is None else read_clusters(likelihood, cluster)
        )
        return Bootstrap(self._peak, draws, kind, clusters, seed, workers)

    @quietly
    def simulate(
        self, quantity: Wanted = None, draws: int = 5000, seed: Seed = None
    ) -> pd.Series | pd.DataFrame:
        """A quantity at draws of the parameters, which shows estimation uncertainty.

        Examples
        --------
        >>> fit = mle.regression("y ~ 1", {"y": [2, 4, 4, 5, 7, 9]}, family="exponential").fit()
        >>> print(fit.simulate("Intercept", seed=1).std().round(1))
        0.4
        """
        found = self._quantity(quantity)
        if self.uncertainty.rests_on_bound(found).any():
            raise self._no_normal_curve()
        values = simulate(self.uncertainty, found, draws, np.random.default_rng(seed))
        return draws_table(values, found.index, found.name)

    @quietly
    def predict(
        self, at: Any = None, draws: int = 5000, seed: Seed = None
    ) -> pd.Series | pd.DataFrame:
        """Simulated outcomes, which show estimation and fundamental uncertainty together.

        Covariates that `at` leaves out are drawn from the observed rows. Several cases give a
        column each, from the same draws of the parameters. Durations come uncensored, and binary
        outcomes as 0 and 1.

        Examples
        --------
        >>> fit = mle.regression("y ~ 1", {"y": [2, 4, 4, 5, 7, 9]}, family="exponential").fit()
        >>> print(fit.predict(seed=1).median().round())
        4.0
        """
        if self.on_bound:
            raise self._no_normal_curve()
        rng = np.random.default_rng(seed)
        theta = draw_parameters(self.uncertainty, require_draws(draws, len(self._parameters)), rng)
        return self.model._predict({} if at is None else at, theta, rng)

    @quietly
    def robust(self, cluster: Any = None) -> "Fit":
        """The same fit with a sandwich covariance, for independent rows or for clusters of them.

        `cluster` names a column, or gives a label for each row. No small-sample factor is applied.

        Examples
        --------
        >>> fit = mle.regression("y ~ 1", {"y": [2, 4, 4, 5, 7, 9]}, family="exponential").fit()
        >>> fit.robust().se.round(3).to_dict()
        {'Intercept': 0.179}
        """
        clusters = None if cluster is None else read_clusters(self.model.likelihood, cluster)
        uncertainty = Uncertainty(self._peak, True, clusters)
        uncertainty.root  # noqa: B018 (worked out now, so that any refusal comes now)
        return Fit(self.model, uncertainty, self._search)

    def _quantity(self, wanted: Wanted) -> Quantity:
        return read_quantity(wanted, self._parameters, self._peak.theta)

    def _no_normal_curve(self) -> ValueError:
        return ValueError(
            f"{listed(self.on_bound)} is on its bound, where no normal curve describes its "
            "uncertainty. Use a profile or a bootstrap, or hold it there with `fixed=`."
        )

    def __repr__(self) -> str:
        return repr(self.summary())

    def _repr_html_(self) -> str:
        return self.summary()._repr_html_()


@quietly
def coverage(
    fit: Fit,
    quantity: Wanted = None,
    methods: str | Sequence[str] = intervals.METHODS,
    replications: int = 1000,
    seed: Seed = None,
    workers: int = 1,
    *,
    level: float = 0.95,
    draws: int | None = None,
) -> Coverage:
    """How often each kind of interval holds the truth, in data simulated from a fit.

    The estimates serve as the truth and the covariates stay as they are. `methods` may also hold
    `slice`; `draws` is for each bootstrap and simulation.

    Returns
    -------
    DataFrame
        For each method: the `coverage` and its Monte Carlo `error`; the shares of intervals that
        lay `too_low` and `too_high`; their median `width`; and how many were `refused`, which the
        shares leave out. It has a `.plot()`.

    Examples
    --------
    >>> fit = mle.regression("y ~ 1", {"y": [2, 4, 4, 5, 7, 9]}, family="exponential").fit()
    >>> study = mle.coverage(fit, "Intercept", ["wald", "profile"], replications=100, seed=1)
    >>> study["coverage"].between(0.85, 1).tolist()
    [True, True]
    """
    methods = [methods] if isinstance(methods, str) else list(methods)
    for method in methods or [""]:
        require_choice("methods", method, (*intervals.METHODS, "slice"))
    study = Study(fit.uncertainty, fit._quantity(quantity), methods, require_level(level), draws)
    return study.run(replications, seed, workers)
