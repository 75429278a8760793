"""Is a Gaussian reasonable for a sample? Its Mahalanobis distances against those that a Gaussian would give."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from estimation.arrays import Array, Indices, blocks
from estimation.errors import SingularFitError
from estimation.fit import fit_unbiased, why_singular
from estimation.summary import summarise
from estimation.validation import as_sample, column_names

Departure: TypeAlias = Literal["none", "outliers", "heavy tails", "light tails"]

# The two checks share 5%. Fitting μ and Σ pulls the distances towards their law, so the second uses under its share.
_OUTLIER_LEVEL = 0.025
_SHAPE_LEVEL = 0.05


@dataclass(frozen=True, eq=False)
class MahalanobisQQ:
    """The distances D of n points from their mean under C, in rising order, and the rows that they belong to.

    For Gaussian data nD²/(n − 1)² is exactly Beta(d/2, (n − d − 1)/2). Chi-square is only its limit for large n.
    """

    distances: Array
    rows: Indices
    dim: int

    def expected(self, ranks: Indices, level: float = 0.5) -> Array:
        """The quantile at `level` of the distance at each rank (0 is the nearest), taking them as independent."""
        probability = special.betaincinv(ranks + 1, len(self.distances) - ranks, level)
        return self._distance(special.betaincinv(*self._shapes, probability))

    @property
    def outliers(self) -> Indices:
        """The rows, farthest first, beyond the distance that any of n Gaussian points passes in 2.5% of samples."""
        bound = self._distance(special.betainccinv(*self._shapes, _OUTLIER_LEVEL / len(self.distances)))
        return self.rows[self.distances > bound][::-1]

    @property
    def gap(self) -> float:
        """Kolmogorov's statistic: the most by which the share of points within a distance differs from a Gaussian's."""
        n = len(self.distances)
        within = special.betainc(*self._shapes, np.minimum(n * (self.distances / (n - 1)) ** 2, 1))
        return float(np.abs(within - (np.arange(n) + 0.5) / n).max() + 0.5 / n)

    @property
    def departure(self) -> Departure:
        """How the distances differ from a Gaussian's. Under 5% of Gaussian samples get an answer other than "none"."""
        n, d = len(self.distances), self.dim
        if special.kolmogorov(self.gap * np.sqrt(n)) >= _SHAPE_LEVEL:
            return "outliers" if len(self.outliers) else "none"
        # Mardia's kurtosis, against its exact mean.
        kurtosis = np.mean((self.distances**2 * n / (n - 1)) ** 2)
        return "heavy tails" if kurtosis > d * (d + 2) * (n - 1) / (n + 1) else "light tails"

    @property
    def _shapes(self) -> tuple[float, float]:
        return self.dim / 2, (len(self.distances) - self.dim - 1) / 2

    def _distance(self, beta: ArrayLike) -> Array:
        n = len(self.distances)
        return np.asarray((n - 1) * np.sqrt(np.asarray(beta) / n))


def mahalanobis_qq(x: ArrayLike, feature_names: Sequence[object] | None = None) -> MahalanobisQQ:
    """x is (n, d), or (n,) for one feature, with n ≥ d + 2: any d + 1 points are all equally far from their mean."""
    names = column_names(x) if feature_names is None else feature_names
    points = as_sample(x, names=names)
    n, dim = points.shape
    if n < dim + 2:
        raise SingularFitError(
            f"The distances say nothing with fewer than d + 2 = {dim + 2} points, and there are {n}."
        )
    summary = summarise(points)
    try:
        fit = fit_unbiased(summary)
    except SingularFitError:
        reason = why_singular(summary.ml_cov, summary.mean, n, dim + 1, names)
        raise SingularFitError(f"C is singular: {reason}.") from None
    distances = np.concatenate([fit.mahalanobis(points[rows]) for rows in blocks(n, dim)])
    order = np.argsort(distances)
    return MahalanobisQQ(distances[order], order, dim)
