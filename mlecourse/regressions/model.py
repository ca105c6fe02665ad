"""A regression: a model from a formula and a family, with its quantities of interest."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from mlecourse.display import Draws
from mlecourse.errors import counted
from mlecourse.families import Family
from mlecourse.families.base import counts
from mlecourse.families.categorical import Categorical
from mlecourse.model import Model
from mlecourse.optimize.problem import quietly
from mlecourse.quantity import Quantity
from mlecourse.regressions.formulas import variables
from mlecourse.regressions.likelihood import FamilyLikelihood
from mlecourse.regressions.reading import read, read_family
from mlecourse.regressions.scenarios import At, Scenarios, read_scenarios
from mlecourse.tables import Data


@quietly
def regression(
    formula: str,
    data: Data,
    family: str | Family,
    *,
    event: str | None = None,
    trials: str | None = None,
    offset: str | None = None,
    weights: str | None = None,
    zero_formula: str | None = None,
    missing: str = "raise",
) -> "Regression":
    """A model whose outcome follows `family`, with a linear predictor given by `formula`.

    Parameters
    ----------
    formula : str
        Such as ``"y ~ x + C(group) + I(age**2)"``, in formulaic's syntax.
    data : DataFrame, or mapping of columns
    family : str or Family
        `normal`, `gamma`, `exponential`, `weibull`, `lognormal`, `logit`, `probit`, `binomial`,
        `ordered_logit`, `ordered_probit`, `multinomial_logit`, `poisson`, `negative_binomial` or
        `zero_inflated_poisson`.
    event : str, optional
        For durations: a column that is 1 where the event was seen, and 0 where it is censored.
    trials : str, optional
        For the binomial: a column with each row's number of trials.
    offset : str, optional
        A column added to the linear predictor, such as the log of an exposure.
    weights : str, optional
        A column of whole numbers: how many observations each row stands for.
    zero_formula : str, optional
        For zero inflation: the right-hand side for the log-odds of a certain zero.
    missing : {"raise", "drop"}
        What to do with rows in which a column that the model uses is missing.

    Examples
    --------
    >>> titanic = mle.datasets.load("titanic")
    >>> mle.regression("minutes ~ pclass + age + female", titanic, family="exponential")
    Exponential regression: minutes ~ pclass + age + female
    756 rows; parameters Intercept, pclass, age and female
    """
    given = {
        "event": event,
        "trials": trials,
        "offset": offset,
        "weights": weights,
        "zero_formula": zero_formula,
    }
    options = {name: value for name, value in given.items() if value is not None}
    return Regression(formula, data, read_family(family, options), options, missing)


class Regression(Model):
    """The model that `regression` returns: a `Model` that also knows its quantities of interest.

    In each method, `at` sets covariates by name. Those that it leaves out are averaged over the
    observed rows. A list of values gives a curve, and lists cross. A function, such as
    ``lambda x: x + 1``, changes each row's own value. A DataFrame or a list gives several cases.

    Examples
    --------
    >>> titanic = mle.datasets.load("titanic")
    >>> model = mle.regression("minutes ~ pclass + female", titanic, family="exponential")
    >>> model.expected({"pclass": [1, 2, 3], "female": [0, 1]})
    Quantity: expected minutes (6 values)
    """

    likelihood: FamilyLikelihood

    def __init__(
        self, formula: str, data: Data, family: Family, options: dict[str, str], missing: str
    ) -> None:
        self.likelihood, self._outcome, dropped = read(formula, data, family, options, missing)
        self._family, self._options = family, options
        details = "".join(f", {option} = {name}" for option, name in options.items())
        self.notes = [
            f"{family.name.replace('_', ' ').capitalize()} regression: {formula}{details}"
        ]
        self.notes += [family.note] if family.note else []
        self.notes += [f"Dropped {counted(dropped, 'row')} with missing values."] if dropped else []

    @quietly
    def expected(self, at: At = None) -> Quantity:
        """The expected outcome; for binary, binomial and categorical outcomes, probabilities.

        Examples
        --------
        >>> titanic = mle.datasets.load("titanic")
        >>> model = mle.regression("minutes ~ pclass + age + female", titanic, family="exponential")
        >>> jack = model.expected({"pclass": 3, "age": 20, "female": 0})
        >>> print(jack([5.1838, -0.2134, -0.0059, 0.4613]).round(1))
        83.6
        """
        family = self._family
        name = (
            f"probability of {self._outcome}"
            if family.gives_probability
            else f"expected {self._outcome}"
        )
        levels = (
            pd.Index(family.levels, name=self._outcome) if isinstance(family, Categorical) else None
        )
        return self._averaged(name, self._scenarios(at), family.mean, levels, False)

    def difference(self, at: At, baseline: At = None) -> Quantity:
        """The first difference: the expected outcome at `at`, less that at `baseline`.

        Examples
        --------
        >>> data = {"x": [0, 0, 1, 1], "y": [1, 3, 4, 8]}
        >>> model = mle.regression("y ~ x", data, family="poisson")
        >>> print(model.difference({"x": 1}, {"x": 0})(model.fit().params).round(6))
        4.0
        """
        return self._contrast("difference", np.subtract, at, baseline)

    def ratio(self, at: At, baseline: At = None) -> Quantity:
        """The expected outcome at `at`, divided by that at `baseline`.

        Examples
        --------
        >>> data = {"x": [0, 0, 1, 1], "y": [1, 3, 4, 8]}
        >>> model = mle.regression("y ~ x", data, family="poisson")
        >>> print(model.ratio({"x": 1}, {"x": 0})(model.fit().params).round(6))
        3.0
        """
        return self._contrast("ratio", np.divide, at, baseline)

    @quietly
    def survival(self, at: At, times: ArrayLike) -> Quantity:
        """For durations: the chance of lasting beyond each of `times`.

        Examples
        --------
        >>> model = mle.regression("y ~ 1", {"y": [1, 3]}, family="exponential")
        >>> model.survival({}, [0, 2])(model.fit().params).round(3).tolist()
        [1.0, 0.368]
        """
        grid = np.array(times, dtype=float).ravel()
        if not (len(grid) and (grid >= 0).all()):
            raise ValueError(f"`times` must be one or more numbers, zero or more, not {times!r}.")

        def beyond(*etas: np.ndarray) -> np.ndarray:
            return self._family.survival(grid, *(eta[..., None] for eta in etas))

        beyond(*np.zeros((len(self._family.predictors), 1, 1)))  # refuse other families at once
        index = pd.Index(grid, name=self._outcome)
        return self._averaged("survival", self._scenarios(at), beyond, index, len(grid) > 1)

    def _scenarios(self, at: At, extra: tuple[str, ...] = ("offset",)) -> Scenarios:
        likelihood = self.likelihood
        needed = variables(
            [design.formula for design in likelihood.designs.values()], likelihood.table
        )
        needed += [self._options[option] for option in extra if option in self._options]
        return read_scenarios(likelihood, at, list(dict.fromkeys(needed)), self._options)

    def _averaged(
        self,
        name: str,
        cases: Scenarios,
        response: Callable[..., np.ndarray],
        inner: pd.Index | None,
        is_curve: bool,
    ) -> Quantity:
        """A response averaged within each case. `inner` labels its values, if it has several."""
        likelihood, width = self.likelihood, 1 if inner is None else len(inner)
        parts = [index.to_frame(index=False) for index in (cases.index, inner) if index is not None]
        index = pd.Index([name]) if not parts else inner if cases.index is None else cases.index
        if len(parts) == 2:
            index = pd.MultiIndex.from_frame(parts[0].merge(parts[1], how="cross"))

        def at(theta: np.ndarray) -> np.ndarray:
            return cases.average(response, likelihood.coefficients(theta), width)

        is_curve = is_curve or len(cases) > 1
        return Quantity(name, index, likelihood.parameters, at, is_curve)

    def _contrast(self, name: str, combine: np.ufunc, at: At, baseline: At) -> Quantity:
        first, second = self.expected(at), self.expected(baseline)
        if first.is_curve and second.is_curve and not first.index.equals(second.index):
            raise ValueError(
                "`at` and `baseline` are compared case by case, so they need the same lists of "
                "values, or one of them no list."
            )
        longer = second if len(second) > len(first) else first

        def contrast(theta: np.ndarray) -> np.ndarray:
            sides = [side.at(theta) for side in (first, second)]
            return combine(*(np.tile(side, len(longer) // side.shape[1]) for side in sides))

        index = pd.Index([name]) if len(longer) == 1 else longer.index
        return replace(longer, name=f"{name} in {longer.name}", index=index, at=contrast)

    def _fitted(self, theta: np.ndarray) -> pd.Series | pd.DataFrame:
        likelihood = self.likelihood
        mean = self._family.mean(*likelihood.etas(theta))[0]
        if mean.ndim == 2:
            return pd.DataFrame(
                mean, likelihood.index, pd.Index(self._family.levels, name=self._outcome)
            )
        return pd.Series(mean, likelihood.index, name="fitted", copy=True)

    def _predict(
        self, at: Any, theta: np.ndarray, rng: np.random.Generator
    ) -> pd.Series | pd.DataFrame:
        likelihood, cases = self.likelihood, self._scenarios(at, ("offset", "trials"))
        if len(theta) * len(cases) > 50_000_000:
            raise ValueError(f"{len(theta):,} draws for each of {len(cases):,} cases are too many.")
        weights = (
            np.ones(len(likelihood.index)) if likelihood.weights is None else likelihood.weights
        )
        rows = np.searchsorted(
            weights.cumsum(), rng.integers(likelihood.n, size=len(theta)), "right"
        )
        coefficients, columns = likelihood.coefficients(theta), []
        for case in range(len(cases)):
            cells = case * len(cases.shares) + cases.distinct[rows]
            etas = [eta.on_rows(cells).paired(coefficients) for eta in cases.predictors]
            known = {}
            if "trials" in self._options:
                known["trials"] = counts(cases.table[self._options["trials"]])[cells, None]
            columns.append(self._labelled(self._family.draw(rng, known, *etas)[:, 0]))
        if cases.index is None:
            return Draws(columns[0], name=self._outcome)
        return pd.DataFrame(dict(enumerate(columns))).set_axis(cases.index, axis=1)

    def _labelled(self, drawn: np.ndarray) -> Any:
        family = self._family
        if not isinstance(family, Categorical):
            return drawn
        if all(isinstance(level, int | float) for level in family.levels):
            return np.array(family.levels)[drawn]
        return pd.Categorical.from_codes(drawn, family.levels, ordered=not family.intercept)
