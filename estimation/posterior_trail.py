"""How a belief about a mean gives way to the data, direction by direction, in any dimension."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from estimation.arrays import Array, symmetric_part
from estimation.normal_mean import NormalMean
from estimation.prefixes import as_prefix_lengths
from estimation.validation import as_points


class PosteriorTrail(NamedTuple):
    """The posteriors after several numbers of points. Each field has one leading entry for each number."""

    mean: Array
    """μₙ."""
    cov: Array
    """Σₙ."""
    data_weights: Array
    """The eigenvalues of the data's weight matrix, rising: how far μₙ has moved to x̄ along each of d directions."""
    volume: Array
    """The volume of a posterior ellipsoid, as a share of the prior's of equal mass: √(|Σₙ|/|Σ₀|)."""


def posterior_trail(prior: NormalMean, x: ArrayLike, counts: ArrayLike) -> PosteriorTrail:
    """The posterior after the first `counts` points of x, for a proper prior.

    In coordinates where Σ is the identity and Σ₀ is diagonal, each direction is a problem in one feature, in which
    the data weigh r/(1 + r), with r = nσ₀²/σ².
    """
    points = as_points(x, prior.dim)
    seen = as_prefix_lengths(counts, len(points))
    belief, noise = prior.density(), prior.mode().factor
    ratios, turn = np.linalg.eigh(symmetric_part(noise.whitener @ belief.cov @ noise.whitener.T))
    into, back = turn.T @ noise.whitener, noise.root @ turn
    totals = np.concatenate([np.zeros((1, prior.dim)), (points - prior.mean).cumsum(axis=0)])[seen]
    evidence = seen[..., None] * ratios
    variances = ratios / (1 + evidence)
    mean = prior.mean + (variances * (totals @ into.T)) @ back.T
    cov = (back * variances[..., None, :]) @ back.T
    return PosteriorTrail(mean, cov, evidence / (1 + evidence), np.prod(1 + evidence, axis=-1) ** -0.5)
