"""Point estimates of one Gaussian."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from estimation.arrays import Array
from estimation.covariance import rounding_variance, try_factorise
from estimation.errors import SingularFitError
from estimation.gaussian import Gaussian
from estimation.summary import Summary, as_summary
from estimation.validation import as_vector, column_names, name_feature


def fit_ml(x: ArrayLike | Summary, *, mean: ArrayLike | None = None, cov: ArrayLike | None = None) -> Gaussian:
    """The maximum-likelihood Gaussian: μ̂ = x̄ and Σ̂ = Σₖ (xₖ − μ̂)(xₖ − μ̂)ᵀ / n.

    Give `mean` or `cov` where it is known, and only the other is estimated.
    """
    summary = as_summary(x)
    centre = summary.mean if mean is None else as_vector(mean, "mean", summary.dim)
    if cov is not None:
        return Gaussian(centre, cov)
    fitted = summary.scatter_about(centre) / summary.count
    return _proper(centre, fitted, summary.count, summary.dim + (mean is None), column_names(x))


def fit_unbiased(x: ArrayLike | Summary) -> Gaussian:
    """The Gaussian with mean x̄ and the unbiased covariance C = Σₖ (xₖ − x̄)(xₖ − x̄)ᵀ / (n − 1)."""
    summary = as_summary(x)
    return _proper(summary.mean, summary.unbiased_cov, summary.count, summary.dim + 1, column_names(x))


def why_singular(cov: Array, magnitude: Array, count: int, needed: int, names: Sequence[object] | None) -> str:
    """The reason, in words, that a covariance fitted to `count` points is singular."""
    if count < needed:
        return f"it needs at least {needed} points, and has {count}"
    constant = np.flatnonzero(cov.diagonal() <= rounding_variance(magnitude))
    if constant.size:
        return f"{name_feature(int(constant[0]), names)} is constant, so its variance is 0"
    return "the points lie on a line or plane, so one feature is a linear function of the others"


def _proper(mean: Array, cov: Array, count: int, needed: int, names: Sequence[object] | None) -> Gaussian:
    factor = try_factorise(cov, mean) if count >= needed else None
    if factor is None:
        raise SingularFitError(f"The fitted covariance is singular: {why_singular(cov, mean, count, needed, names)}.")
    return Gaussian._from_factor(mean.copy(), cov, factor)
