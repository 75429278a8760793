"""Where, along straight lines, two classes' discriminants are equal. A decision can change only there."""

from collections.abc import Callable
from itertools import combinations
from typing import NamedTuple

import numpy as np

from estimation.arrays import Array, Indices
from estimation.classifier import Classifier
from estimation.density import Landmark
from estimation.gaussian import Gaussian

# Stands in for ln 0, so that differences of discriminants stay numbers.
IMPOSSIBLE = -1e100
MOST_ITERATIONS = 100


class Lines(NamedTuple):
    """The lines origin + t · direction. Both are (d, lines)."""

    origin: Array
    direction: Array

    def at(self, t: Array) -> Array:
        """The points at t of shape (lines, k), as columns (d, lines · k)."""
        return (self.origin[..., None] + t * self.direction[..., None]).reshape(len(self.origin), -1)

    def whitened(self, landmark: Landmark) -> "Lines":
        return Lines(landmark.whitener @ (self.origin - landmark.centre[:, None]), landmark.whitener @ self.direction)

    def nearest(self, landmark: Landmark) -> Array:
        """The t at which each line passes closest to a landmark."""
        origin, direction = self.whitened(landmark)
        return np.asarray(-(origin * direction).sum(axis=0) / (direction**2).sum(axis=0))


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
    return quadratic_roots(square, half_slope, constant, half_slope**2 - square * constant).T


def quadratic_roots(square: Array, half_slope: Array, constant: Array, discriminant: Array) -> Array:
    """Both roots of square·t² + 2·half_slope·t + constant without cancellation, joined along the first axis."""
    with np.errstate(all="ignore"):
        pivot = -half_slope - np.copysign(np.sqrt(discriminant), half_slope)
        return np.concatenate([constant / pivot, pivot / square])


def searched_crossings(model: Classifier, lines: Lines, nodes: Array, tolerance: float) -> Array:
    """The crossings of any densities, bracketed by sorted `nodes` of shape (lines, k). NaN pads the result's rows."""
    first, second = rival_pairs(model)

    def gap_at(t: Array, pair: Indices, line: Indices) -> Array:
        points = lines.origin.take(line, axis=1) + t * lines.direction.take(line, axis=1)
        scores, each = np.maximum(model._scores(points), IMPOSSIBLE), np.arange(len(t))
        return scores[first[pair], each] - scores[second[pair], each]

    scores = np.maximum(model._scores(lines.at(nodes)), IMPOSSIBLE)
    gaps = (scores[first] - scores[second]).reshape(len(first), *nodes.shape)
    brackets = _bracket(gap_at, nodes, gaps)
    roots = _solve(gap_at, brackets, tolerance)
    order = brackets.line.argsort(kind="stable")
    line = brackets.line[order]
    place = np.arange(len(line)) - line.searchsorted(line)
    table = np.full((len(nodes), place.max(initial=0) + 1), np.nan)
    table[line, place] = roots[order]
    return table


class _Brackets(NamedTuple):
    pair: Indices
    line: Indices
    ends: Array
    """The two values of t, and the gap at each: (4, brackets)."""


def _bracket(gap_at: Callable[[Array, Indices, Indices], Array], nodes: Array, gaps: Array) -> _Brackets:
    ahead, rising = gaps >= 0, gaps[..., 1:] > gaps[..., :-1]
    changes = ahead[..., 1:] != ahead[..., :-1]
    pair, line, k = np.unravel_index(np.flatnonzero(changes), changes.shape)
    plain = np.array([nodes[line, k], nodes[line, k + 1], gaps[pair, line, k], gaps[pair, line, k + 1]])

    # A gap that turns back just short of zero may have crossed twice between nodes, so try its parabola's vertex.
    turns = (rising[..., 1:] != rising[..., :-1]) & (rising[..., 1:] == ahead[..., 1:-1])
    turn_pair, turn_line, k = np.unravel_index(np.flatnonzero(turns), turns.shape)
    around = k + np.arange(3)[:, None]
    t, gap = nodes[turn_line, around], gaps[turn_pair, turn_line, around]
    with np.errstate(all="ignore"):
        before, after = np.diff(gap, axis=0) / np.diff(t, axis=0)
        vertex = (t[0] + t[1] + (t[2] - t[0]) * before / (before - after)) / 2
    vertex = np.where(np.isfinite(vertex), vertex, t[1])
    depth = gap_at(vertex, turn_pair, turn_line)
    dips = (depth >= 0) != (gap[1] >= 0)
    halves = [np.array([t[side], vertex, gap[side], depth])[:, dips] for side in (0, 2)]
    return _Brackets(
        np.concatenate([pair, turn_pair[dips], turn_pair[dips]]),
        np.concatenate([line, turn_line[dips], turn_line[dips]]),
        np.concatenate([plain, *halves], axis=1),
    )


def _solve(gap_at: Callable[[Array, Indices, Indices], Array], brackets: _Brackets, tolerance: float) -> Array:
    """Chandrupatla's method on every bracket at once: inverse quadratic steps where they are safe, else bisection."""
    pair, line, (a, b, at_a, at_b) = brackets
    roots, active = np.empty(len(a)), np.arange(len(a))
    t = a + (b - a) * (at_a / (at_a - at_b)).clip(0.1, 0.9)
    for _ in range(MOST_ITERATIONS):
        if not active.size:
            break
        at_t = gap_at(t, pair[active], line[active])
        same = (at_t >= 0) == (at_a >= 0)
        dropped, at_dropped = np.where(same, a, b), np.where(same, at_a, at_b)
        a, at_a, b, at_b = t, at_t, np.where(same, b, a), np.where(same, at_b, at_a)
        with np.errstate(all="ignore"):
            span, rise = (a - b) / (dropped - b), (at_a - at_b) / (at_dropped - at_b)
            smooth = (rise**2 < span) & ((1 - rise) ** 2 < 1 - span)
            far = (dropped - a) / (b - a) * at_b / (at_dropped - at_a)
            share = at_a / (at_b - at_dropped) * (at_dropped / (at_b - at_a) - far)
        roots[active] = t = a + (b - a) * np.where(smooth, share, 0.5)
        going = np.flatnonzero(np.abs(t - a) > tolerance)
        active, t, a, b, at_a, at_b = active[going], t[going], a[going], b[going], at_a[going], at_b[going]
    return roots
