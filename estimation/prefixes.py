"""Checks the lengths of a sample's prefixes."""

import numpy as np
from numpy.typing import ArrayLike

from estimation.arrays import Indices
from estimation.errors import EstimationError
from estimation.validation import as_finite


def as_prefix_lengths(counts: ArrayLike, most: int) -> Indices:
    lengths = as_finite(counts, "counts")
    if ((lengths < 0) | (lengths > most) | (lengths != lengths.round())).any():
        raise EstimationError(f"counts must be whole numbers from 0 to {most}.")
    return lengths.astype(np.intp)
