"""Level curves of l(μ, σ²) in closed form, so that they are smooth however narrow the peak is."""

import math

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from estimation.arrays import Array
from estimation.errors import EstimationError
from estimation.gaussian import LOG_2PI
from estimation.summary import Summary, as_summary
from estimation.validation import as_count, as_vector

# Without any spread a curve runs down to σ² = 0. It is followed until ln σ² is this far below its highest value.
LONGEST_LOG_SPAN = 16.0
LARGEST_LOG_VARIANCE = 700.0


def likelihood_contours(data: ArrayLike | Summary, levels: ArrayLike, points: int = 41) -> Array:
    """For each level, the closed curve on which l(μ, σ²) equals it: (levels, points, 2), holding μ and σ².

    With c = −2l/n − ln 2π, the curve is (μ − x̄)² = σ²(c − ln σ²) − σ̂². Lambert's W gives its lowest and highest σ².
    """
    summary = as_summary(data, 1)
    spread = summary.ml_cov[0, 0]
    height = -2 * as_vector(levels, "levels")[:, None] / summary.count - LOG_2PI
    if height.max() > LARGEST_LOG_VARIANCE:
        raise EstimationError("A level lies so far below the peak that its curve is too large to represent.")
    nearness = spread * np.exp(-height)
    if nearness.max() >= 1 / math.e:
        raise EstimationError("levels must lie below the peak of the log-likelihood.")
    highest = height + special.lambertw(-nearness, 0).real
    lowest = np.maximum(height + special.lambertw(-nearness, -1).real, highest - LONGEST_LOG_SPAN)
    angle = np.linspace(0, 2 * np.pi, as_count(points, "points", 2))
    log_variance = (highest + lowest) / 2 + (highest - lowest) / 2 * np.cos(angle)
    variance = np.exp(log_variance)
    reach = np.sqrt(np.maximum(variance * (height - log_variance) - spread, 0))
    return np.stack([summary.mean[0] + np.copysign(reach, np.sin(angle)), variance], axis=-1)
