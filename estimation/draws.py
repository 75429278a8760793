"""Seeded samples that can be shared.

The seed and stream fix the noise, and the density only transforms it. So raising n appends points, and changing a
parameter slides the points without reshuffling them.
"""

from estimation.arrays import Array
from estimation.density import Density
from estimation.noise import Use, noise
from estimation.validation import as_count


def draw(density: Density, n: int, seed: int, stream: int = 0) -> Array:
    """n points, (n, d). A Gaussian's are mean + L z. Different streams of one seed are independent."""
    return draw_along(density, as_count(n, "n"), seed, (as_count(stream, "stream"),))


def draw_along(density: Density, n: int, seed: int, path: tuple[int, ...]) -> Array:
    """`draw`, from the stream that a path of whole numbers names."""
    normal = noise(n * density.dim, seed, path, Use.NORMAL).reshape(n, density.dim)
    return density._from_noise(normal, noise(n, seed, path, Use.UNIFORM))
