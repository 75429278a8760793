"""Gaussian discriminants multiplied out, and taken relative to the first class.

This needs one matrix product where whitening needs one per class. And whatever classes share, such as a covariance,
cancels exactly in the coefficients, where far from the data it would cancel badly in the values.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from estimation.arrays import Array, diagonal
from estimation.gaussian import Gaussian

# Rounding costs about 1e-16 of the largest term, so this keeps log-probabilities near the data right to about 1e-11.
LARGEST_TERM = 1e5


class Polynomial(NamedTuple):
    """constant + linear·u + uᵀ quadratic u for each class, where u = x − centre."""

    centre: Array | None
    """(d, 1), or None where the origin is close enough to the data to serve."""
    constant: Array
    """(c, 1)."""
    linear: Array
    """(c, d)."""
    quadratic: Array | None
    """None for one shared covariance, (c, d) for diagonal ones, and otherwise (c − 1, d, d)."""

    @property
    def copies(self) -> int:
        """How many temporaries of the points' size `at` holds at once, counted as at least one."""
        if self.quadratic is None:
            return 1
        return len(self.constant) if self.quadratic.ndim == 3 else 2

    def at(self, columns: Array) -> Array:
        """The values (c, n) at points (d, n)."""
        full = self.quadratic is not None and self.quadratic.ndim == 3
        if self.centre is not None:
            columns = np.subtract(columns, self.centre, order="C")
        elif full:
            columns = np.ascontiguousarray(columns)
        values = self.linear @ columns
        values += self.constant
        if self.quadratic is not None and full:
            # One tall product is quicker than one for each class.
            products = (self.quadratic.reshape(-1, len(columns)) @ columns).reshape(len(values) - 1, *columns.shape)
            values[1:] += np.einsum("kdn,dn->kn", products, columns)
        elif self.quadratic is not None:
            values += self.quadratic @ np.square(columns)
        return values


def expand(gaussians: Sequence[Gaussian], log_priors: Array) -> Polynomial | None:
    """The discriminants as a polynomial, or None if its terms would be so large that they cancel badly."""
    means, covs = np.array([part.mean for part in gaussians]), np.array([part.cov for part in gaussians])
    whiteners = np.array([part.factor.whitener for part in gaussians])
    shared, stds, sizes = bool((covs == covs[0]).all()), np.sqrt(diagonal(covs)), np.abs(whiteners)

    def is_safe(offsets: Array) -> bool:
        reach = sizes @ (np.abs(offsets) + stds).max(axis=0)
        return bool(np.einsum("cd,cd->c", reach, reach).max() <= LARGEST_TERM)

    centre = None
    if not is_safe(means):
        centre = means.mean(axis=0)
        means = means - centre
        # Between two classes with one covariance, the only terms are those of the answer itself.
        if not (is_safe(means) or (shared and len(means) == 2)):
            return None
    white = np.matvec(whiteners, means)
    heights = [part._log_peak for part in gaussians] - np.vecdot(white, white) / 2
    linear, quadratic = np.vecmat(white, whiteners), None
    if not shared:
        precisions = whiteners.mT @ whiteners
        quadratic = (precisions[0] - precisions) / 2
        quadratic = diagonal(quadratic).copy() if np.count_nonzero(covs) == means.size else quadratic[1:]
    constant = (heights - heights[0] + log_priors)[:, None]
    return Polynomial(None if centre is None else centre[:, None], constant, linear - linear[0], quadratic)
