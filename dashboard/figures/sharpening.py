"""The pictures of a belief about one feature's mean: its three bells, their balance, and repeated intervals."""

import math
from dataclasses import replace

import numpy as np

import estimation as es
from dashboard.figures.axis import Axis
from dashboard.figures.panel import Panel, Trace
from dashboard.figures.shapes import density_curve
from dashboard.notation import percent
from dashboard.palette import ERROR, GHOST, INK, ML, POSTERIOR, PRIOR, TRUTH, Concept

# The share of the panel's height that the posterior's peak approaches.
_TALLEST = 0.86
# A bell this many times narrower than the data's range is about as tall as the panel.
_FIRST_SCALE = 6.5
_BLOCK_WIDTH = 26
_MISS = replace(ERROR, tells_truth=True)


def density_scale(posterior: es.Gaussian, data_range: float) -> float:
    """The height in a `bells_panel` of a density of 1.

    The peak grows a hundredfold as n runs its course, while an axis holds still in a drag. So the scale itself gives
    way, smoothly, once the peak nears the top, and the ruled lines show it doing so.
    """
    peak = float(posterior.pdf(posterior.mean)[0])
    return float(((peak / _TALLEST) ** 4 + (_FIRST_SCALE / data_range) ** 4) ** -0.25)


def bells_panel(axis: Axis, scale: float) -> Panel:
    """An empty panel for densities that are multiplied by `scale`, ruled at two round densities."""
    panel = Panel(axis, Axis("density (each area is 1)", -0.11, 1.0, ticks={0: "0"}), height=3.6)
    least = 0.19 / scale
    power = 10.0 ** math.floor(math.log10(least))
    densities = next(rung * power for rung in (1, 2, 5, 10) if rung * power >= least) * np.array([1, 2])
    rules = panel.segments(axis.low, scale * densities, axis.high, scale * densities, GHOST, width=0.35)
    _caption(rules, [f"\u2009{densities[0]:.3g}", "", "", f"\u2009{densities[1]:.3g}", "", ""], GHOST, "top right")
    rules["meta"] = "pin-x"
    return panel


def draw_bell(panel: Panel, bell: es.Gaussian, concept: Concept, text: str, side: int, scale: float = 1.0) -> None:
    """Draw a bell, labelled on its left flank (side −1) or its right (1)."""
    density_curve(panel, bell, concept, weight=scale)
    flank = float(bell.mean[0] + side * min(bell.std, panel.x.span / 8))
    flank = min(max(flank, panel.x.low), panel.x.high)
    at = "top left" if side < 0 else "top right"
    panel.label(flank, scale * float(bell.pdf([flank])[0]), f"\u2002\u2009{text}\u2002\u2009", concept, at)


def share_text(share: float, decimals: int = 0) -> str:
    """A share in percent, never rounded to none or to all unless that is what it is."""
    gap = min(share, 1 - share)
    if 0 < gap < 1e-4:
        return "<0.01%" if share < 0.5 else ">99.99%"
    return percent(share, max(decimals, math.ceil(-math.log10(gap)) - 2) if gap > 0 else 0)


def balance_panel(axis: Axis, path: es.PosteriorPath, n: int) -> Panel:
    """A beam that carries the prior's weight at μ₀ and the data's at x̄, and so balances at μₙ."""
    panel = Panel(axis, Axis("weight", -0.85, 1.05, ticks=False))
    start, pivot = path.mean[0], path.mean[n]
    end = path.sample_mean[n] if n else start
    loads = [
        (start, path.prior_weight[n], replace(PRIOR, dash="solid"), "μ₀"),
        (end, path.data_weight[n], ML, "x̄" if n else ""),
    ]
    for (place, weight, concept, name), is_left in zip(loads, (start <= end, start > end), strict=True):
        block = panel.curve([place, place], [0, weight], concept, width=_BLOCK_WIDTH)
        text = name and f"\u2003\u2009{name}: {share_text(weight)}\u2003\u2009"
        _caption(block, [text, ""], concept, "top left" if is_left else "top right")
    panel.curve([start, end], [0, 0], INK, width=3)
    fulcrum = panel.points(pivot, -0.24, replace(POSTERIOR, symbol="triangle-up"), size=17)
    _caption(fulcrum, ["\u2003μₙ"], POSTERIOR, "middle right")
    return panel


def intervals_panel(intervals: es.Intervals, true_mean: float) -> Panel:
    """One upright interval for each repeated sample, with those that miss the true mean crossed."""
    count, holds = len(intervals.lower), intervals.hold(true_mean)
    panel = Panel(Axis("sample", -0.04 * count, count + 1), Axis("95% interval", -1.0, 1.4, ticks=False))
    # Heights are scaled to the intervals, so that these fill the panel at every n.
    lower, upper = intervals.lower - true_mean, intervals.upper - true_mean
    reach = max(1.4 * intervals.width.max(), upper.max(), -lower.min())
    places, lower, upper = np.arange(1.0, count + 1), lower / reach, upper / reach
    panel.segments(places, lower, places, upper, POSTERIOR, width=2.5, opacity=0.65)
    missed, low, high = places[~holds], lower[~holds], upper[~holds]
    panel.segments(missed, low, missed, high, _MISS, width=2.5)
    panel.points(missed, (low + high) / 2, _MISS, size=8)
    panel.horizontal(0, TRUTH, "μ", across=0.0)
    panel.note(f"{count - holds.sum()} of {count} miss the true μ", _MISS, across=0.99, up=1.0)
    return panel


def _caption(trace: Trace, texts: list[str], concept: Concept, at: str) -> None:
    """Give each of a mark's places a text, which costs the browser less than a label's own trace."""
    trace.update(mode=f"{trace['mode']}+text", text=texts, textposition=at, textfont={"color": concept.colour})
