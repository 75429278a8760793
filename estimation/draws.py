"""Seeded samples that can be shared.

The seed and stream fix the noise, and the density only transforms it. So raising n appends points, and changing a
parameter slides the points without reshuffling them.
"""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from estimation.arrays import Array, Indices
from estimation.classifier import Classifier
from estimation.density import Density
from estimation.labels import Labels
from estimation.mixture import choose
from estimation.noise import Use, noise
from estimation.validation import as_count, check_kind


class Family(IntEnum):
    """The first step of the longer paths that repeated experiments draw along, which keeps their streams apart."""

    REPEATS = 0
    CURVES = 1
    PROBE = 2


class LabelledSample(NamedTuple):
    """Points (n, d) and their labels (n,)."""

    x: Array
    labels: Labels


def draw(density: Density, n: int, seed: int, stream: int = 0) -> Array:
    """n points, (n, d). A Gaussian's are mean + L z. Different streams of one seed are independent."""
    check_kind(density, "density", Density)
    return draw_along(density, as_count(n, "n"), seed, (as_count(stream, "stream"),))


def draw_labelled(truth: Classifier, n: int, seed: int, stream: int = 0) -> LabelledSample:
    """n points, each of which draws its class first, and then takes the next point of that class's own stream.

    So changing a class prior adds points to one class and takes them from another, and moves none.
    """
    check_kind(truth, "truth", Classifier)
    points, codes = draw_coded(truth, as_count(n, "n"), seed, (as_count(stream, "stream"),))
    return LabelledSample(points, truth.classes[codes])


def draw_coded(truth: Classifier, n: int, seed: int, path: tuple[int, ...]) -> tuple[Array, Indices]:
    """`draw_labelled` from the stream that a path names, with each class as its position in `truth.classes`."""
    codes = choose(truth.class_priors, noise(n, seed, path, Use.LABEL))
    points = np.empty((n, truth.dim))
    for code, density in enumerate(truth.densities):
        rows = np.flatnonzero(codes == code)
        points[rows] = draw_along(density, len(rows), seed, (*path, code))
    return points, codes


def draw_along(density: Density, n: int, seed: int, path: tuple[int, ...]) -> Array:
    """`draw`, from the stream that a path of whole numbers names."""
    normal = noise(n * density.dim, seed, path, Use.NORMAL).reshape(n, density.dim)
    return density._from_noise(normal, noise(n, seed, path, Use.UNIFORM))
