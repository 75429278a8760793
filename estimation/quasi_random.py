"""Points that cover a density more evenly than random ones, for integrals with no closed form."""

from functools import lru_cache

import numpy as np
from scipy import special

from estimation.arrays import Array, read_only
from estimation.density import Density
from estimation.noise import Use, noise


def spread_points(density: Density, indices: slice, seed: int, path: tuple[int, ...]) -> Array:
    """A stretch of a randomly shifted Kronecker sequence, carried onto the density: (n, d).

    The shift makes every point an exact draw, so averages are unbiased and independent shifts give a standard error.
    """
    cube = np.arange(indices.start, indices.stop)[:, None] * _strides(density.dim + 1)
    cube += noise(density.dim + 1, seed, path, Use.SHIFT)
    # Folding the cube makes any integrand periodic, which is what such a sequence integrates best.
    cube = np.abs(2 * (cube - np.floor(cube)) - 1).clip(2.0**-53, 1 - 2.0**-53)
    return density._from_noise(special.ndtri(cube[:, :-1]), cube[:, -1])


@lru_cache(maxsize=64)
def _strides(count: int) -> Array:
    """The square roots of the first primes, no combination of which is rational."""
    primes: list[int] = []
    candidate = 2
    while len(primes) < count:
        if all(candidate % prime for prime in primes):
            primes.append(candidate)
        candidate += 1
    return read_only(np.sqrt(primes) % 1)
