"""The panels of two likelihoods that setting the slope to zero does not solve."""

from dataclasses import replace

import numpy as np

import estimation as es
from dashboard.figures.axis import Axis, round_up
from dashboard.figures.guess import draw_tangent, mark_guess
from dashboard.figures.panel import Panel
from dashboard.notation import fixed, from_log
from dashboard.palette import CANDIDATE, ERROR, GHOST, INK, ML

_MINIMUM = replace(ERROR, symbol="triangle-down")
_LESSER_MAXIMUM = replace(INK, symbol="triangle-up")
# Log-likelihoods this close are equal but for rounding.
_TIE = 1e-9


def highest_maxima(flats: es.StationaryPoints) -> es.Array:
    """The places of the global maximum: one, unless the points are symmetric."""
    return flats.location[flats.is_maximum & (flats.log_likelihood >= flats.log_likelihood.max() - _TIE)]


def cauchy_panels(x: es.Array, scale: float, flats: es.StationaryPoints, axis: Axis, theta: float) -> list[Panel]:
    """l(θ) and its slope, with every place where the slope is zero marked in both."""
    peak, best = float(flats.log_likelihood.max()), highest_maxima(flats)
    grid = _cauchy_grid(x, scale, flats, axis)
    falls, slopes = es.cauchy_log_likelihood(x, grid, scale) - peak, es.cauchy_score(x, grid, scale)
    among_points = falls[(grid >= x.min() - scale) & (grid <= x.max() + scale)]
    depth, steepest = round_up(max(2, -1.1 * among_points.min())), round_up(1.05 * max(np.abs(slopes).max(), 1e-9))

    logarithm = Panel(axis, Axis("l(θ) − l(θ̂)", -depth, 0.25 * depth), height=1.35)
    logarithm.curve(grid, falls, ML)
    logarithm.note(f"l(θ̂) = {fixed(peak)}", ML, across=0.99)
    score = Panel(axis, Axis("dl/dθ", -steepest, steepest), height=0.9)
    score.horizontal(0, GHOST)
    score.curve(grid, slopes, ML)

    is_best = np.isin(flats.location, best)
    for kind, concept, name in (
        (~flats.is_maximum, _MINIMUM, "minimum"),
        (flats.is_maximum & ~is_best, _LESSER_MAXIMUM, "local maximum"),
        (is_best, ML, "global maximum θ̂"),
    ):
        # A gap keeps a kind in the legend while there is none of it.
        places = np.append(flats.location[kind], np.nan)
        logarithm.points(places, np.append(flats.log_likelihood[kind] - peak, np.nan), concept, size=12, name=name)
        score.points(places, 0 * places, concept, size=10)

    fall, slope = float(es.cauchy_log_likelihood(x, theta, scale)) - peak, float(es.cauchy_score(x, theta, scale))
    draw_tangent(logarithm, theta, fall, slope)
    mark_guess(logarithm, "theta", theta, fall)
    mark_guess(score, "theta", theta, slope)
    return [logarithm, score]


def uniform_panels(x: es.Array, best: float | None, axis: Axis, theta: float) -> list[Panel]:
    """p(D|θ), which jumps at θ̂, and the slope of its logarithm, which exists only beyond. `best` is θ̂, if any."""
    product = Panel(axis, Axis("p(D | θ)", -0.08, 1.25, ticks={0: "0", 1: "peak"} if best else False), height=1.35)
    steepest = round_up(-1.1 * float(es.uniform_score(x, max(best, 1e-6)))) if best else 1.0
    score = Panel(axis, Axis("dl/dθ", -steepest, 0.35 * steepest), height=0.9)
    score.horizontal(0, GHOST, "zero slope: never reached" if best else None)
    height, slope = 0.0, 0.0
    if best:
        product.polygon([axis.at(-2), best, best, axis.at(-2)], [-1, -1, 2, 2], ERROR, opacity=0.06)
        product.note("a point lies beyond θ, so p(D | θ) = 0", ERROR)
        # The likelihood falls by a factor e within θ̂/n of its peak.
        grid = best + np.append(0, np.geomspace(0.03 * min(best / len(x), axis.span), 3 * axis.span, 60))
        heights = es.uniform_relative_likelihood(x, grid)
        product.band(grid, 0, heights, ML, opacity=0.12)
        product.curve([axis.at(-2), best, np.nan, *grid], [0, 0, np.nan, *heights], ML)
        product.note(f"peak = {from_log(float(es.uniform_log_likelihood(x, best)))}", ML, across=0.99)
        slopes = np.maximum(es.uniform_score(x, np.maximum(grid, 1e-30)), -1e30)
        score.curve(grid, slopes, ML)
        for panel, top in ((product, 1.0), (score, slopes[0])):
            panel.vertical(best, replace(ML, dash="2px,3px"), "θ̂" if panel is product else None)
            panel.points(best, top, ML, size=12)
        if theta >= best:
            height, slope = float(es.uniform_relative_likelihood(x, theta)), float(es.uniform_score(x, theta))
    else:
        product.note("No θ is best for these points", CANDIDATE, across=0.5, up=0.7)
    mark_guess(product, "upper", theta, height)
    if slope:
        mark_guess(score, "upper", theta, slope)
    else:
        score.note("no slope at your θ", CANDIDATE, up=0.02)
    return [product, score]


def _cauchy_grid(x: es.Array, scale: float, flats: es.StationaryPoints, axis: Axis) -> es.Array:
    """Even places among the points, fewer outside them, and more at each point if its bump is narrower than those."""
    low, high = x.min() - scale, x.max() + scale
    among = np.linspace(low, high, 121)
    outside = np.geomspace(scale / 8, max(2 * axis.span, scale), 18)
    bumps = x[:, None] + scale * np.array([-3, -1, 1, 3]) if among[1] - low > scale / 2 else []
    return np.unique(np.concatenate([low - outside, among, high + outside, flats.location, np.ravel(bumps)]))
