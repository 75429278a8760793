"""Credible intervals and regions: over repeated samples, along a growing sample, and over (μ, σ²) together."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import special

from estimation.arrays import Array
from estimation.conjugate import Hyperparameters
from estimation.draws import draw
from estimation.errors import EstimationError
from estimation.gaussian import Gaussian, radius_for_mass
from estimation.normal_inverse_wishart import NormalInverseWishart
from estimation.normal_mean import NormalMean
from estimation.prefixes import as_prefix_lengths
from estimation.summary import Summaries, running_summaries
from estimation.validation import as_count, as_fraction, as_points

_QUADRATURE_NODES = 48
_MASS_TOLERANCE = 1e-9
# In units of a. Any deeper, and a contour's largest σ² would overflow.
_DEEPEST = 600


class Intervals(NamedTuple):
    """The ends of several intervals."""

    lower: Array
    upper: Array

    @property
    def centre(self) -> Array:
        return (self.lower + self.upper) / 2

    @property
    def width(self) -> Array:
        return self.upper - self.lower

    def hold(self, value: float) -> NDArray[np.bool_]:
        """Which of them contain this value."""
        return (self.lower <= value) & (value <= self.upper)


def repeated_intervals(
    prior: NormalMean, truth: Gaussian, n: int, repeats: int, seed: int, stream: int = 1, mass: float = 0.95
) -> Intervals:
    """The credible intervals for μ that `repeats` independent samples of size n give, for one feature.

    A sample acts only through x̄ ~ N(μ, σ²/n), so that is what is drawn, and the cost does not grow with n.
    """
    _require_one_feature(prior.dim, truth.dim)
    if prior.is_flat and not n:
        raise EstimationError("A flat prior has no credible interval until it has seen a point.")
    sample_means = draw(Gaussian(truth.mean, truth.cov / max(as_count(n, "n"), 1)), repeats, seed, stream)[:, 0]
    of_data, of_prior = (float(weight[0, 0]) for weight in prior.weights(n))
    centres = of_data * sample_means + of_prior * prior.mean[0]
    variance = of_data * prior.data_cov[0, 0] / n if n else prior.cov[0, 0]
    reach = radius_for_mass(mass, 1) * math.sqrt(variance)
    return Intervals(centres - reach, centres + reach)


def mean_intervals(prior: NormalInverseWishart, x: ArrayLike, counts: ArrayLike, mass: float = 0.95) -> Intervals:
    """The Student-t credible interval for μ after the first `counts` points of x, for one feature."""
    _require_one_feature(prior.dim)
    points = as_points(x, 1)
    seen = as_prefix_lengths(counts, len(points))
    # With no points a summary has no weight, so any finite one will do.
    running = running_summaries(points if len(points) else prior.mean)
    rows = np.maximum(seen - 1, 0)
    before = Hyperparameters(prior.mean, np.asarray(prior.kappa), np.asarray(prior.df), prior.scale)
    mean, kappa, gain = before.update_mean(
        Summaries(seen.astype(np.float64), running.mean[rows], running.scatter[rows])
    )
    df, scale = prior.df + seen, (prior.scale + gain)[..., 0, 0]
    reach = special.stdtrit(df, (1 + as_fraction(mass, "mass")) / 2) * np.sqrt(scale / (kappa * df))
    return Intervals(mean[..., 0] - reach, mean[..., 0] + reach)


def credible_region(belief: NormalInverseWishart, mass: float = 0.95, points: int = 65) -> Array:
    """The closed contour of p(μ, σ²) that holds this share of it, for one feature: (points, 2).

    With t = ln(σ²_mode/σ²) and z = (μ − μₙ)√(κ/σ²), ln p lies a(eᵗ − 1 − t) + z²/2 below its peak, where
    a = (df + 3)/2. So a contour has a closed form, and its depth depends only on df.
    """
    _require_one_feature(belief.dim)
    depth = _depth_for_mass(belief.df, as_fraction(mass, "mass"))
    angle = np.linspace(0, 2 * np.pi, as_count(points, "points", 2))
    t, z, _ = _contour(belief.df, depth, angle)
    variance = belief.scale[0, 0] / (belief.df + 3) * np.exp(-t)
    return np.column_stack([belief.mean[0] + z * np.sqrt(variance / belief.kappa), variance])


def _contour(df: float, depth: float, angle: Array) -> tuple[Array, Array, float]:
    """t and z around the contour at this depth, and half its extent in t."""
    power = (df + 3) / 2
    # The two roots of eᵗ − 1 − t = depth/a, one from each real branch of Lambert's W.
    level = 1 + depth / power
    low, high = -level - special.lambertw(-math.exp(-level), [0, -1], tol=1e-14).real
    t = (low + high) / 2 + (high - low) / 2 * np.cos(angle)
    z = np.sqrt(2 * np.maximum(depth - power * (np.expm1(t) - t), 0))
    # At the two ends z is zero, which the square root of a rounding error would not quite be.
    return t, z * np.sign(np.sin(angle).round(12)), float(high - low) / 2


@lru_cache(maxsize=1024)
def _depth_for_mass(df: float, mass: float) -> float:
    # In the angle the integrand is smooth and periodic, so the midpoint rule converges geometrically.
    angle = (np.arange(_QUADRATURE_NODES) + 0.5) * np.pi / _QUADRATURE_NODES
    shape, power = df / 2, (df + 3) / 2
    log_constant = shape * math.log(power) - power - math.lgamma(shape)

    # The mass is concave in the depth, so Newton's method rises to the answer from any depth that is too shallow.
    # A Gaussian in the plane needs −ln(1 − mass), and this density's tail is heavier.
    depth = -math.log1p(-mass)
    while depth < _DEEPEST * power:
        t, z, half = _contour(df, depth, angle)
        weights = np.exp(log_constant + shape * t - power * np.expm1(t)) * np.sin(angle) * np.pi * half / len(angle)
        shortfall = mass - float(weights @ special.erf(z / math.sqrt(2)))
        if shortfall < _MASS_TOLERANCE:
            return depth
        depth += shortfall / float(weights @ (np.exp(-(z**2) / 2) / z)) * math.sqrt(math.pi / 2)
    raise EstimationError(f"With df = {df:g}, the region that holds {mass:g} is too large to represent.")


def _require_one_feature(*dims: int) -> None:
    if max(dims) != 1:
        raise EstimationError(f"Credible intervals and regions need one feature, but there are {max(dims)}.")
