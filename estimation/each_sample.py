"""The sufficient statistics of many samples of one size, all at once."""

import numpy as np
from numpy.typing import ArrayLike

from estimation.errors import EstimationError
from estimation.summary import Summaries
from estimation.validation import as_finite


def summarise_each(samples: ArrayLike) -> Summaries:
    """x̄ (repeats, d) and the scatter (repeats, d, d) of each sample in (repeats, n, d)."""
    points = as_finite(samples, "samples")
    if points.ndim != 3 or not points.size:
        raise EstimationError(
            f"samples must have shape (repeats, n, d) and not be empty, but has shape {points.shape}."
        )
    # With the repeats last, NumPy's inner loops run along the long axis.
    shifted = np.subtract(points.T, points[:, :1].T, order="C")
    mean = shifted.mean(axis=1)
    shifted -= mean[:, None]
    scatter = np.einsum("inr,jnr->rij", shifted, shifted)
    return Summaries(np.full(len(points), float(points.shape[1])), points[:, 0] + mean.T, scatter)
