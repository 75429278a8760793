"""The pictures of a family with one free mean: its densities, and the two criteria by which that mean can be judged."""

import math
from dataclasses import dataclass, replace

import numpy as np

import estimation as es
from dashboard.figures import Axis, Figure, Handle, Panel
from dashboard.figures.axis import round_up
from dashboard.figures.four_errors import FAMILY_BEST, LIMIT, SAMPLE_FIT
from dashboard.figures.shaded_error import draw_classes, outline_grid, shade_errors, tallest
from dashboard.figures.shapes import density_curve, thinning_note
from dashboard.notation import fixed, significant
from dashboard.palette import CANDIDATE, DATA, GUESS, TRUTH, Concept, class_concept

_MOST_DRAWN = 200
_TRUE_GUESS = replace(GUESS, tells_truth=True)
# In class 1's σ: how far the main axis stretches to take in class 2, and to take in an optimum.
_CLASS_REACH = 9
_OPTIMUM_REACH = 20
# The error changes fastest, or jumps, as μ passes class 1's mean.
_NEAR_THE_JUMP = np.geomspace(1e-6, 0.03, 12)


@dataclass(frozen=True)
class Contest:
    """A family, and the rules that are compared within it."""

    family: es.MeanFamily
    best: es.BestMean
    bayes_rule: es.Regions
    errors: es.ErrorBreakdown
    x: es.Array
    fit: es.Classifier
    guess: float
    guess_error: float

    @property
    def fitted_mean(self) -> float:
        return float(self.fit.densities[1].mean[0])


def figures(contest: Contest, wide_height: float) -> tuple[Figure, Figure]:
    """The main picture at class 1's scale, and a second at class 2's, which may be a thousand times wider."""
    model = contest.family.classifier(contest.guess)
    rule, axis = es.decision_regions(model), _axis(contest)
    main = Figure(
        "One μ, judged by its likelihood and by its errors",
        "Three panels share one axis: the true and modelled class densities, with your rule's errors shaded; the "
        "expected log-likelihood of each μ; and the error rate of each μ. The two optima need not agree.",
        [_densities(contest, model, rule, axis), _log_likelihood(contest, axis), _error_rate(contest, axis)],
    )
    wide = Figure(
        "The whole of class 2",
        "The sample, the density fitted to it and the true densities, on axes scaled to class 2. Your rule's errors "
        "are shaded.",
        [_whole_class(contest, rule)],
        height=wide_height,
    )
    return main, wide


def _axis(contest: Contest) -> Axis:
    first, second = contest.family.truth.densities
    centre, mean, unit = float(first.mean[0]), contest.family.ml_mean, max(first.std, contest.family.first.std)
    reach, bell = min(2.2 * second.std, _CLASS_REACH * unit), 2 * min(contest.family.variances[1] ** 0.5, unit)
    places = [centre - 3.5 * unit, centre + 3.5 * unit, mean - reach, mean + reach]
    places += [contest.guess - bell, contest.guess + bell]
    if abs(contest.best.nearby - centre) < _OPTIMUM_REACH * unit:
        places += [contest.best.nearby - unit, contest.best.nearby + unit]
    return Axis.covering("x, and class 2's modelled mean μ", *places)


def _densities(contest: Contest, model: es.Classifier, rule: es.Regions, axis: Axis) -> Panel:
    truth = contest.family.truth
    top = 0.025 * math.ceil(1.1 * tallest(truth, model) / 0.025)
    panel = Panel(axis, Axis("P(ω) p(x | ω)", -0.36 * top, top, ticks={0: "0"}), height=2.1)
    first_prior, second_prior = truth.class_priors.tolist()
    shade_errors(panel, truth, rule)
    draw_classes(panel, truth, true=True, names=["true ω₁", "true ω₂"])
    density_curve(panel, model.densities[0], class_concept(0), weight=first_prior, name="modelled ω₁", width=1.5)
    density_curve(panel, contest.fit.densities[1], SAMPLE_FIT, weight=second_prior, name="fitted ω₂")
    _, peak = density_curve(panel, model.densities[1], GUESS, weight=second_prior, name="your ω₂")
    _draw_sample(panel, contest.x)
    _draw_rule(panel, contest.bayes_rule, TRUTH, 0.02, "Bayes picks ω₂", "Bayes never picks ω₂")
    _draw_rule(panel, rule, GUESS, 0.14, "you pick ω₂", "you never pick ω₂")
    panel.handles.append(Handle("guess", "Your μ", contest.guess, peak, GUESS, moves="x"))
    return panel


def _draw_rule(panel: Panel, rule: es.Regions, concept: Concept, up: float, picks: str, never: str) -> None:
    """Each threshold as a line that comes down and turns towards class 2's side, at the fraction `up` of the height."""
    y, top, outline = panel.y.at(up), panel.y.high, []
    stretches = np.clip(rule.intervals(1), panel.x.at(-50), panel.x.at(50)).tolist()
    for start, stop in stretches:
        outline += [(start, top), (start, y), (stop, y), (stop, top), (np.nan, np.nan)]
    panel.curve(*np.reshape(outline, (-1, 2)).T, concept, width=1.5)["meta"] = "pin-y"
    shown = [(max(start, panel.x.low), min(stop, panel.x.high)) for start, stop in stretches]
    roomy = [(start + stop) / 2 for start, stop in shown if stop - start > panel.x.span / 6]
    for place in roomy:
        panel.label(place, y, picks, concept)["meta"] = "pin-y"
    if not roomy:
        panel.note(f"{picks} only narrowly, or further out" if stretches else never, concept, across=0.5, up=up)


def _log_likelihood(contest: Contest, axis: Axis) -> Panel:
    family, grid = contest.family, axis.grid(61, margin=0.25)
    peak = float(family.expected_log_likelihood(family.ml_mean))
    at_guess, at_best, *at_ends = (
        family.expected_log_likelihood([contest.guess, contest.best.nearby, axis.low, axis.high]) - peak
    ).tolist()
    depth = round_up(-0.7 * min(at_ends))
    panel = Panel(axis, Axis("E ln p(x | μ)", -depth, 0.5 * depth, ticks={0: "peak"}), height=0.85)
    panel.curve(grid, family.expected_log_likelihood(grid) - peak, LIMIT)
    _draw_stem(panel, family.ml_mean, 0, panel.y.at(-50), LIMIT)
    panel.label(family.ml_mean, 0.06 * depth, f"likeliest: μ = {fixed(family.ml_mean)}", LIMIT)
    panel.note(f"peak = {fixed(peak)}", LIMIT, across=0.99)
    if contest.best.attained:
        _draw_stem(panel, contest.best.mean, at_best, panel.y.at(-50), FAMILY_BEST, size=0)
    panel.points(contest.guess, at_guess, _TRUE_GUESS)
    panel.handles.append(
        Handle("guess", "Your μ on the log-likelihood", contest.guess, at_guess, _TRUE_GUESS, moves="x")
    )
    return panel


def _error_rate(contest: Contest, axis: Axis) -> Panel:
    family, best, errors = contest.family, contest.best, contest.errors
    centre, offsets = float(family.first.mean[0]), axis.span * _NEAR_THE_JUMP
    grid = np.concatenate([axis.grid(181, margin=0.25), centre - offsets, centre + offsets, [best.nearby]])
    grid = np.sort(grid[grid != centre])
    curve, jump = family.error_rate(grid), grid.searchsorted(centre)
    highest = max(curve[(grid >= axis.low) & (grid <= axis.high)].max(), contest.guess_error)
    low, high = math.floor(10 * errors.bayes - 0.2) / 10, math.ceil(10 * highest + 0.1) / 10
    panel = Panel(axis, Axis("Error rate", max(low, -0.04 * high), high, format=".0%"), height=1.55)
    panel.horizontal(errors.bayes, TRUTH, "Bayes", across=0.01)
    panel.curve(
        np.insert(grid, jump, np.nan), np.insert(curve, jump, np.nan), replace(TRUTH, hue="error", dash="solid")
    )
    _draw_stem(panel, family.ml_mean, errors.limit, panel.y.at(50), LIMIT)
    _draw_stem(panel, best.nearby, best.error, panel.y.at(50), FAMILY_BEST, size=14, hollow=not best.attained)
    panel.points(contest.fitted_mean, errors.sample, SAMPLE_FIT)
    _name_optimum(panel, contest)
    panel.points(contest.guess, contest.guess_error, GUESS)
    panel.handles.append(Handle("guess", "Your μ on the error", contest.guess, contest.guess_error, GUESS, moves="x"))
    return panel


def where_best(best: es.BestMean) -> str:
    """The best μ in a few words, whether or not any μ attains it."""
    if best.attained:
        return f"μ = {fixed(best.mean)}"
    if math.isinf(best.mean):
        return "μ far away"
    return f"μ just {'above' if best.nearby > best.mean else 'below'} {fixed(best.mean)}"


def _name_optimum(panel: Panel, contest: Contest) -> None:
    place, text = contest.best.nearby, f"fewest errors: {where_best(contest.best)}"
    if panel.x.low <= place <= panel.x.high:
        wants_right = place >= contest.family.ml_mean - panel.x.span / 100
        on_right = place < panel.x.at(0.68) if wants_right else place < panel.x.at(0.32)
        panel.label(place, panel.y.high, text, FAMILY_BEST, f"bottom {'right' if on_right else 'left'}")["meta"] = (
            "pin-y"
        )
    elif place > panel.x.high:
        panel.note(f"{text} →", FAMILY_BEST, across=0.99)
    else:
        panel.note(f"← {text}", FAMILY_BEST)


def _draw_stem(
    panel: Panel, x: float, y: float, end: float, concept: Concept, *, size: float = 11, hollow: bool = False
) -> None:
    panel.segments(x, y, x, end, concept, width=1.25)
    if size:
        panel.points(x, y, concept, size=size, hollow=hollow)


def _draw_sample(panel: Panel, x: es.Array) -> None:
    shown = x[:_MOST_DRAWN]
    panel.points(shown, np.zeros(len(shown)), DATA, size=6 if len(x) <= 60 else 4, opacity=0.7 if len(x) <= 60 else 0.4)


def _whole_class(contest: Contest, rule: es.Regions) -> Panel:
    """Drawn in class 2's own units, with numbers of its own for ticks, so that it zooms while its axes are held."""
    truth, centre = contest.family.truth, contest.family.ml_mean
    second, prior = truth.densities[1], float(truth.class_priors[1])
    unit, peak = second.std, prior * float(second.pdf(outline_grid(second)).max())
    drawn = Panel(Axis("", centre - unit, centre + unit), Axis("", 0, peak))
    shade_errors(drawn, truth, rule)
    draw_classes(drawn, truth, true=True)
    density_curve(drawn, contest.fit.densities[1], SAMPLE_FIT, weight=prior, width=1.25)
    _draw_sample(drawn, contest.x)
    step = round_up(1.5 * unit)
    ticks = step * (round(centre / step) + np.arange(-2, 3))
    ticks = ticks[np.abs(ticks - centre) < 3.3 * unit]
    drawn.segments(ticks, 0, ticks, -0.08 * peak, replace(CANDIDATE, dash="solid"))
    for tick in ticks.tolist():
        drawn.label(tick, -0.08 * peak, f"{tick:z,g}".replace("-", "−"), CANDIDATE, "bottom center")

    across, up = Axis("x", -3.6, 3.6, ticks=False), Axis("P(ω) p(x | ω)", -0.45, 1.5, ticks=False)
    marks = [(c, trace | {"x": (trace["x"] - centre) / unit, "y": trace["y"] / peak}) for c, trace in drawn.marks]
    panel = Panel(across, up, marks=marks)
    panel.note(f"σ = {significant(unit)}", class_concept(1).as_truth(), across=0.99)
    panel.note(thinning_note(len(contest.x), _MOST_DRAWN) and f"first {_MOST_DRAWN} points", CANDIDATE)
    return panel
