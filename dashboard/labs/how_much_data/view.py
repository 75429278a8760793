"""True error over many training samples, against their size or their number of features."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

import estimation as es
from dashboard.classes import METHOD_NAMES
from dashboard.figures import Axis, Figure, Handle, Panel
from dashboard.figures.learning import error_axis, learning_curve, size_axis
from dashboard.labs.how_much_data.plan import Plan
from dashboard.labs.how_much_data.settings import DIMS, SIZES, HowMuchData
from dashboard.notation import counted, fixed, percent
from dashboard.palette import FORMS, GHOST, INK, METHODS, TRUTH, Concept
from dashboard.scene import Readout, Scene
from dashboard.view import Refinement, View

_BAND = 0.8
_DIMENSIONS = Axis("Features d", 0, DIMS[-1] + 1)
_LABEL_PLACES = {
    "spherical": (30, "bottom right"),
    "shared": (36, "bottom right"),
    "diagonal": (47, "top left"),
    "full": (44, "top left"),
}
_EVERY_DIM = np.arange(1, DIMS[-1] + 1)
_PARAMETERS = {form: [es.parameter_count(form, dim) for dim in _EVERY_DIM.tolist()] for form in es.COVARIANCES}


class _Entry:
    """One of the recipes being compared: how it is named and drawn, and its parameters at the marked d."""

    def __init__(self, settings: HowMuchData, recipe: es.Recipe) -> None:
        form, method = recipe
        by_form = settings.compare == "forms"
        self.key: str = form if by_form else method
        self.name = form.capitalize() if by_form else METHOD_NAMES[method]
        self.concept: Concept = FORMS[form] if by_form else METHODS[method]
        self.parameters = es.parameter_count(form, settings.d)


def scene(settings: HowMuchData, batches: Sequence[es.ErrorCurves]) -> Scene:
    plan = settings.plan()
    curves = plan.so_far(batches)
    entries = [_Entry(settings, recipe) for recipe in plan.recipes]
    numbers = {f"{entry.key}_parameters": float(entry.parameters) for entry in entries}
    if curves.repeats > 1:
        numbers |= _marked_numbers(curves, plan.values.index(settings.marked), entries)
    return Scene(
        main=[_curves_figure(settings, curves, entries)],
        side=[_parameters_figure(settings)],
        side_share=0.29,
        readouts=[*(_readout(entry, numbers) for entry in entries), _bayes_readout(settings, numbers)],
        sentence=_sentence(settings, entries, numbers),
        numbers=numbers,
    )


def _marked_numbers(curves: es.ErrorCurves, column: int, entries: list[_Entry]) -> dict[str, float]:
    numbers = {"samples": curves.repeats, "bayes_error": float(curves.bayes_errors[column])}
    at_mark = curves._replace(errors=curves.errors[:, column])
    rows = zip(entries, at_mark.mean, at_mark.standard_error, at_mark.unfitted_share, strict=True)
    for entry, means in zip(entries, curves.mean, strict=True):
        if not np.isnan(means).all():
            numbers[f"{entry.key}_lowest_at"] = float(curves.values[np.nanargmin(means)])
    for entry, mean, standard_error, unfitted in rows:
        numbers[f"{entry.key}_unfitted"] = float(unfitted)
        if unfitted < 1:
            numbers[f"{entry.key}_mean"] = float(mean)
        if not np.isnan(standard_error):
            numbers[f"{entry.key}_standard_error"] = float(standard_error)
    return numbers


def _curves_figure(settings: HowMuchData, curves: es.ErrorCurves, entries: list[_Entry]) -> Figure:
    by_size = settings.against == "n"
    axis = size_axis(SIZES[0], SIZES[-1]) if by_size else _DIMENSIONS
    failures = Panel(axis, Axis("No fit", -0.1, 1.1, ticks={0: "0%", 1: "100%"}))
    means, (lows, highs), unfitted = curves.mean, curves.band(_BAND), curves.unfitted_share
    # Guessing errs half the time, and a mean seldom passes that by much. So the axis nearly always holds still.
    errors = Panel(axis, error_axis(np.nanmax(means, initial=0.5) - 0.02), height=4.5)
    for entry, mean, low, high, share in zip(entries, means, lows, highs, unfitted, strict=True):
        learning_curve(errors, curves.values, mean, entry.concept, band=(low, high), band_opacity=0.1, name=entry.name)
        failures.curve(curves.values, share, entry.concept, width=1.75)
    errors.curve(curves.values, curves.bayes_errors, TRUTH, name="Bayes error")
    for panel in (errors, failures):
        panel.vertical(settings.marked, GHOST)
    for entry, mean in zip(entries, means, strict=True):
        is_marked = (curves.values == settings.marked) & ~np.isnan(mean)
        errors.points(curves.values[is_marked], mean[is_marked], entry.concept, size=10)
    label = "The marked sample size" if by_size else "The marked number of features"
    errors.handles.append(Handle(settings.against, label, settings.marked, errors.y.at(0.04), INK, moves="x"))
    fixed_one = counted(settings.d, "feature") if by_size else f"{settings.n:,} training points"
    over = f"mean of {curves.repeats} samples, and their middle {percent(_BAND, 0)}"
    return Figure(
        f"True error with {fixed_one}: {over if curves.repeats > 1 else 'a first sample'}",
        f"The true error of four ways to train, against the number of {'points' if by_size else 'features'}, with "
        "bands and the Bayes error. Below is the share of samples that each could not fit.",
        [errors, failures],
    )


def _parameters_figure(settings: HowMuchData) -> Figure:
    ticks: dict[float, str] = {count: f"{count:,}" for count in (3, 10, 30, 100, 300, 1000, 3000)}
    panel = Panel(_DIMENSIONS, Axis("Parameters", 2, 4500, log=True, ticks=ticks))
    panel.vertical(settings.d, GHOST)
    for form, counts in _PARAMETERS.items():
        is_compared = settings.compare == "forms" or form == settings.form
        concept = FORMS[form] if settings.compare == "forms" else replace(FORMS[form], hue=GHOST.hue)
        panel.curve(_EVERY_DIM, counts, concept, opacity=1 if is_compared else 0.4)
        dim, side = _LABEL_PLACES[form]
        panel.label(dim, counts[dim - 1], form.capitalize(), concept, side)
        if is_compared:
            panel.points(settings.d, counts[settings.d - 1], concept, size=9)
    panel.handles.append(Handle("d", "The number of features", settings.d, panel.y.at(0.035), INK, moves="x"))
    return Figure(
        "Numbers to estimate",
        "The parameters of each covariance form against the number of features. Full and shared grow with its square.",
        [panel],
    )


def _readout(entry: _Entry, numbers: dict[str, float]) -> Readout:
    label = f"{entry.name}: {entry.parameters:,} parameters"
    if "samples" not in numbers:
        return Readout(label, "…", entry.concept, note="drawing samples")
    unfitted = numbers[f"{entry.key}_unfitted"]
    note = f"{percent(unfitted, 0)} could not be fitted" if unfitted else "every sample fitted"
    if (standard_error := numbers.get(f"{entry.key}_standard_error")) is None:
        return Readout(label, "–", entry.concept, note=note)
    value = (
        f"{percent(numbers[f'{entry.key}_mean'])} ± {fixed(100 * standard_error, 2 if standard_error < 1e-3 else 1)}"
    )
    return Readout(label, value, entry.concept, note=note)


def _bayes_readout(settings: HowMuchData, numbers: dict[str, float]) -> Readout:
    value = percent(numbers["bayes_error"]) if "bayes_error" in numbers else "…"
    return Readout("Bayes error", value, TRUTH, note=f"exact, with {counted(settings.d, 'feature')}")


def _sentence(settings: HowMuchData, entries: list[_Entry], numbers: dict[str, float]) -> str:
    if "samples" not in numbers:
        return "This is one training sample's luck. More are being drawn, and the curves will settle on their mean."
    where = f"With {settings.n:,} points and {counted(settings.d, 'feature')}"
    fitted = [entry for entry in entries if f"{entry.key}_standard_error" in numbers]
    if not fitted:
        return f"{where}, too few samples can be fitted to give a mean error. Add points, or use MAP or Bayesian."
    best = min(fitted, key=lambda entry: numbers[f"{entry.key}_mean"])
    lead = f"{where}, {best.name} has the lowest mean error: {_record(best, numbers)}."
    if settings.compare == "methods":
        worst = max(fitted, key=lambda entry: numbers[f"{entry.key}_mean"])
        if _record(worst, numbers) == _record(best, numbers):
            return f"{where}, the methods that can be fitted agree: each has a mean error of {_record(best, numbers)}."
        return f"{lead} {worst.name} has the highest: {_record(worst, numbers)}."
    if settings.is_right(best.key):
        return f"{lead} It is also a right model of this world, so with more data it will approach the Bayes error."
    right = next(entry for entry in sorted(entries, key=lambda entry: entry.parameters) if settings.is_right(entry.key))
    outcome = f"gives {_record(right, numbers)}" if right in fitted else "can't be fitted often enough to score"
    return f"{lead} Yet it is a wrong model. The right one, {right.name}, {outcome}."


def _record(entry: _Entry, numbers: dict[str, float]) -> str:
    return percent(numbers[f"{entry.key}_mean"]) + (" where it fits" if numbers[f"{entry.key}_unfitted"] else "")


def script(settings: HowMuchData) -> str:
    plan = settings.plan()
    keys = [_Entry(settings, recipe).key for recipe in plan.recipes]
    return (
        f"{settings.truth_code()}\n\n{plan.code()}\n\n"
        f"marked = curves.values.tolist().index({settings.marked})\n"
        "bayes_error = curves.bayes_errors[marked]\n"
        f"{', '.join(f'{key}_mean' for key in keys)} = curves.mean[:, marked]\n"
        f"{', '.join(f'{key}_unfitted' for key in keys)} = curves.unfitted_share[:, marked]\n\n"
        'print("bayes_error:", bayes_error)'
        + "".join(f'\nif {key}_unfitted < 1:\n    print("{key}_mean:", {key}_mean)' for key in keys)
    )


def _key(settings: HowMuchData) -> tuple[Plan, object]:
    return settings.plan(), settings.world


VIEW = View(
    name="curves",
    title="How much data?",
    hint="Drag the marker along the curves, and find where the right model takes the lead. Then add features.",
    defaults=HowMuchData(),
    scene=scene,
    script=script,
    presets={
        "Twenty features: the right model waits longer": HowMuchData(d=20, n=100),
        "More features, the same 100 points": HowMuchData(against="d", n=100, d=30),
        "Four methods on the same samples": HowMuchData(compare="methods", d=10, n=30),
        "Four methods against dimension": HowMuchData(compare="methods", against="d", n=50, d=20),
        "A world in which spherical is right": HowMuchData(ratio=1, rho=0),
    },
    refinement=Refinement(
        batch=lambda settings, earlier: settings.plan().batch(settings.truth(), len(earlier)),
        count=lambda settings: settings.plan().batch_count,
        key=_key,
        doing="Training on more samples",
    ),
)
