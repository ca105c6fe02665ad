"""What is left of the log-gamma function and its derivatives after Stirling's leading terms.

Differences of log-gammas lose every digit when counts or shapes are large. With the leading terms
cancelled on paper, what remains is small and exact.
"""

import numpy as np
from numpy.polynomial.polynomial import polyval
from scipy import special

SERIES_FROM = 30.0


def log_gamma_rest(x: np.ndarray) -> np.ndarray:
    """log Γ(x) − (x − ½) log x + x − ½ log 2π."""
    series = polyval(x**-2.0, (1 / 12, -1 / 360, 1 / 1260, -1 / 1680)) / x
    direct = special.gammaln(x) - (x - 0.5) * np.log(x) + x - 0.5 * np.log(2 * np.pi)
    return np.where(x < SERIES_FROM, direct, series)


def digamma_rest(x: np.ndarray) -> np.ndarray:
    """ψ(x) − log x."""
    series = -0.5 / x - polyval(x**-2.0, (0, 1 / 12, -1 / 120, 1 / 252, -1 / 240))
    return np.where(x < SERIES_FROM, special.digamma(x) - np.log(x), series)


def trigamma_rest(x: np.ndarray) -> np.ndarray:
    """ψ′(x) − 1/x."""
    s = x**-2.0
    rest = s / 2 + s / x * polyval(s, (1 / 6, -1 / 30, 1 / 42, -1 / 30))
    small = x < SERIES_FROM
    rest[small] = special.zeta(2, x[small]) - 1 / x[small]
    return rest


def poisson_peak(y: np.ndarray) -> np.ndarray:
    """y log y − y − log y!, the Poisson log-probability of a count at its own mean."""
    at_least_one = np.maximum(y, 1.0)
    return (y > 0) * (-0.5 * np.log(2 * np.pi * at_least_one) - log_gamma_rest(at_least_one))
