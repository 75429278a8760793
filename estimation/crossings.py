"""Where, along straight lines, two classes' discriminants are equal. A decision can change only there."""

from itertools import combinations
from typing import NamedTuple

import numpy as np

from estimation.arrays import Array, Indices
from estimation.classifier import Classifier
from estimation.density import Landmark
from estimation.gaussian import Gaussian
from estimation.roots import find_roots, quadratic_roots

# Stands in for ln 0, so that differences of discriminants stay numbers.
IMPOSSIBLE = -1e100


class Lines(NamedTuple):
    """The lines origin + t · direction. Both are (d, lines)."""

    origin: Array
    direction: Array

    def at(self, t: Array) -> Array:
        """The points at t of shape (lines, k), as columns (d, lines · k)."""
        return (self.origin[..., None] + t * self.direction[..., None]).reshape(len(self.origin), -1)

    def passing(self, landmark: Landmark) -> tuple[Array, Array]:
        """The t at which each line comes closest to a landmark, and the landmark's width along the line."""
        origin = landmark.whitener @ (self.origin - landmark.centre[:, None])
        direction = landmark.whitener @ self.direction
        steepness = (direction**2).sum(axis=0)
        return -(origin * direction).sum(axis=0) / steepness, steepness**-0.5


def rival_pairs(model: Classifier) -> tuple[Indices, Indices]:
    first, second = np.array(list(combinations(model._contenders, 2)), np.intp).reshape(-1, 2).T
    return first, second


def landmarks(model: Classifier) -> list[Landmark]:
    return [landmark for index in model._contenders for landmark in model.densities[index]._landmarks()]


def gaussian_crossings(model: Classifier, gaussians: list[Gaussian], lines: Lines) -> Array:
    """Along a line a Gaussian's discriminant is a parabola, so each pair crosses at most twice. NaN pads the rest."""
    whiteners = np.array([gaussian.factor.whitener for gaussian in gaussians])
    origin = whiteners @ (lines.origin - np.array([gaussian.mean for gaussian in gaussians])[..., None])
    direction = whiteners @ lines.direction
    peaks = model._log_priors + [gaussian._log_peak for gaussian in gaussians]
    parabolas = np.array([direction**2, origin * direction, origin**2]).sum(axis=2)
    parabolas[2] -= 2 * peaks[:, None]
    first, second = rival_pairs(model)
    square, half_slope, constant = parabolas[:, first] - parabolas[:, second]
    roots = quadratic_roots(square, half_slope, constant, half_slope**2 - square * constant)
    return roots.reshape(-1, roots.shape[-1]).T


def searched_crossings(model: Classifier, lines: Lines, nodes: Array, tolerance: float) -> Array:
    """The crossings of any densities, bracketed by sorted `nodes` of shape (lines, k). NaN pads the result's rows."""
    first, second = rival_pairs(model)

    def gaps(t: Array, rows: Indices) -> Array:
        pair, line = np.divmod(rows, len(nodes))
        points = lines.origin.take(line, axis=1) + t * lines.direction.take(line, axis=1)
        scores, each = np.maximum(model._scores(points), IMPOSSIBLE), np.arange(len(t))
        return np.asarray(scores[first[pair], each] - scores[second[pair], each])

    scores = np.maximum(model._scores(lines.at(nodes)), IMPOSSIBLE)
    rows, roots = find_roots(gaps, nodes, (scores[first] - scores[second]).reshape(-1, nodes.shape[1]), tolerance)
    order = (rows % len(nodes)).argsort(kind="stable")
    line = rows[order] % len(nodes)
    place = np.arange(len(line)) - line.searchsorted(line)
    table = np.full((len(nodes), place.max(initial=0) + 1), np.nan)
    table[line, place] = roots[order]
    return table
