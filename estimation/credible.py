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
from estimation.gaussian import LOG_2PI, Gaussian, radius_for_mass
from estimation.normal_inverse_wishart import NormalInverseWishart
from estimation.normal_mean import NormalMean
from estimation.student_t import STIRLING_DF
from estimation.summary import summarise_first
from estimation.validation import as_count, as_fraction, as_points, as_whole_numbers, check_kind

_QUADRATURE_NODES = 48
_MASS_TOLERANCE = 1e-9
# In units of a. Any deeper, and a contour's largest σ² would overflow.
_DEEPEST = 600
_SERIES_REACH = 3e-3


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
    check_kind(prior, "prior", NormalMean)
    check_kind(truth, "truth", Gaussian)
    _require_one_feature(prior.dim, truth.dim)
    if prior.is_flat and not n:
        raise EstimationError("A flat prior has no credible interval until it has seen a point.")
    sample_means = draw(Gaussian(truth.mean, truth.cov / max(as_count(n, "n"), 1)), repeats, seed, stream)[:, 0]
    variance, of_data, of_prior = prior._after_each(np.asarray(float(n)))
    centres = of_data * sample_means + of_prior * prior.mean[0]
    reach = radius_for_mass(mass, 1) * math.sqrt(variance)
    return Intervals(centres - reach, centres + reach)


def mean_intervals(prior: NormalInverseWishart, x: ArrayLike, counts: ArrayLike, mass: float = 0.95) -> Intervals:
    """The Student-t credible interval for μ after the first `counts` points of x, for one feature."""
    check_kind(prior, "prior", NormalInverseWishart)
    _require_one_feature(prior.dim)
    points = as_points(x, 1)
    seen = as_whole_numbers(counts, "counts", len(points))
    before = Hyperparameters(prior.mean, np.asarray(prior.kappa), np.asarray(prior.df), prior.scale)
    mean, kappa, gain = before.update_mean(summarise_first(points, seen))
    df, scale = prior.df + seen, (prior.scale + gain)[..., 0, 0]
    reach = special.stdtrit(df, (1 + as_fraction(mass, "mass")) / 2) * np.sqrt(scale / (kappa * df))
    return Intervals(mean[..., 0] - reach, mean[..., 0] + reach)


def credible_region(belief: NormalInverseWishart, mass: float = 0.95, points: int = 65) -> Array:
    """The closed contour of p(μ, σ²) that holds this share of it, for one feature: (points, 2).

    With t = ln(σ²_mode/σ²) and z = (μ − μₙ)√(κ/σ²), ln p lies a(eᵗ − 1 − t) + z²/2 below its peak, where
    a = (df + 3)/2. So a contour has a closed form, and its depth depends only on df.
    """
    check_kind(belief, "belief", NormalInverseWishart)
    _require_one_feature(belief.dim)
    depth = _depth_for_mass(belief.df, as_fraction(mass, "mass"))
    angle = np.linspace(0, 2 * np.pi, as_count(points, "points", 2))
    t, z, _ = _contour(belief.df, depth, angle)
    variance = belief.scale[0, 0] / (belief.df + 3) * np.exp(-t)
    return np.column_stack([belief.mean[0] + z * np.sqrt(variance / belief.kappa), variance])


def _contour(df: float, depth: float, angle: Array) -> tuple[Array, Array, float]:
    """t and z around the contour at this depth, and half its extent in t."""
    power = (df + 3) / 2
    low, high = _roots_of_excess(depth / power)
    t = (low + high) / 2 + (high - low) / 2 * np.cos(angle)
    z = np.sqrt(2 * np.maximum(depth - power * _excess(t), 0))
    # At the two ends z is zero, which the square root of a rounding error would not quite be.
    return t, z * np.sign(np.sin(angle).round(12)), (high - low) / 2


def _excess(t: Array) -> Array:
    """eᵗ − 1 − t, with its digits kept near 0, where a strong belief has all of its mass."""
    return np.where(np.abs(t) < _SERIES_REACH, t**2 / 2 * (1 + t / 3 * (1 + t / 4 * (1 + t / 5))), np.expm1(t) - t)


def _roots_of_excess(level: float) -> tuple[float, float]:
    """One from each real branch of Lambert's W, or from a series where the branches are about to meet."""
    if (reach := math.sqrt(2 * level)) < _SERIES_REACH:
        low, high = (s * (1 - s / 6 + s**2 / 36 - s**3 / 270) for s in (-reach, reach))
    else:
        low, high = -1 - level - special.lambertw(-math.exp(-1 - level), [0, -1], tol=1e-14).real
    return float(low), float(high)


@lru_cache(maxsize=1024)
def _depth_for_mass(df: float, mass: float) -> float:
    # In the angle the integrand is smooth and periodic, so the midpoint rule converges geometrically.
    angle = (np.arange(_QUADRATURE_NODES) + 0.5) * np.pi / _QUADRATURE_NODES
    shape, power = df / 2, (df + 3) / 2
    # ln(powerˢʰᵃᵖᵉ e⁻ᵖᵒʷᵉʳ / Γ(shape)). For a large df its terms cancel, which Stirling's series does exactly.
    log_constant = shape * math.log(power) - power - math.lgamma(shape)
    if df > STIRLING_DF:
        log_constant = shape * math.log1p(1.5 / shape) - 1.5 + (math.log(shape) - LOG_2PI) / 2 - 1 / (12 * shape)

    # The mass is concave in the depth, so Newton's method rises to the answer from any depth that is too shallow.
    # A Gaussian in the plane needs −ln(1 − mass), and this density's tail is heavier.
    depth = -math.log1p(-mass)
    while depth < _DEEPEST * power:
        t, z, half = _contour(df, depth, angle)
        weights = np.exp(log_constant - 1.5 * t - power * _excess(t)) * np.sin(angle) * np.pi * half / len(angle)
        shortfall = mass - float(weights @ special.erf(z / math.sqrt(2)))
        if shortfall < _MASS_TOLERANCE:
            return depth
        depth += shortfall / float(weights @ (np.exp(-(z**2) / 2) / z)) * math.sqrt(math.pi / 2)
    raise EstimationError(f"With df = {df:g}, the region that holds {mass:g} is too large to represent.")


def _require_one_feature(*dims: int) -> None:
    if max(dims) != 1:
        raise EstimationError(f"Credible intervals and regions need one feature, but there are {max(dims)}.")
