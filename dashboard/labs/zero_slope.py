"""Two models whose ML estimate is not found by setting the slope to zero: a Cauchy location, and Uniform(0, θ)."""

from dataclasses import replace
from typing import Annotated, Literal

import numpy as np

import estimation as es
from dashboard.controls import Choice, Group, Slider
from dashboard.figures import Axis, Figure, Handle, Panel
from dashboard.figures.awkward import cauchy_panels, highest_maxima, uniform_panels
from dashboard.figures.guess import THETA_CONTROL, draw_stems
from dashboard.figures.shapes import density_curve
from dashboard.notation import counted, fixed, from_log
from dashboard.palette import CANDIDATE, GUESS, ML, TRUTH, Concept
from dashboard.points import FARTHEST, MOST_POINTS
from dashboard.sample import SampleSettings, draw_sample, size_control
from dashboard.scene import Readout, Scene
from dashboard.view import View

_CAUCHY, _UNIFORM = ("model", ("cauchy",)), ("model", ("uniform",))
_SHARED = SampleSettings.controls()
_POSITIVE = (0.05, FARTHEST)
_AXIS_TITLE = "x, and the candidate θ"
_CAUCHY_OFFSETS = np.sinh(np.linspace(-6, 6, 81))


class ZeroSlope(SampleSettings):
    model: Annotated[
        Literal["cauchy", "uniform"],
        Choice(
            "The density",
            Group.MODEL,
            {"cauchy": "Cauchy", "uniform": "Uniform(0, θ)"},
            help="A Cauchy bell with its centre at θ and very heavy tails, or a flat density from 0 to θ.",
        ),
    ] = "cauchy"
    theta: Annotated[float, replace(THETA_CONTROL, when=_CAUCHY, help="The centre of your Cauchy density.")] = 1.25
    scale: Annotated[
        float,
        Slider(
            label="Half-width γ",
            group=Group.MODEL,
            low=0.1,
            high=3,
            step=0.05,
            limits=_POSITIVE,
            when=_CAUCHY,
            help="How far from θ the Cauchy density has fallen to half its height. It has no σ.",
        ),
    ] = 0.3
    upper: Annotated[
        float,
        replace(THETA_CONTROL, low=0.25, limits=_POSITIVE, when=_UNIFORM, help="Where your flat density ends."),
    ] = 3.5
    # A larger sample from another lab is let in, so that it is still whole when it goes on to the next.
    n: Annotated[int, replace(size_control(), high=MOST_POINTS, limits=size_control().bounds)] = 6
    mu: Annotated[float, replace(_SHARED["mu"], when=_CAUCHY)] = 1.0
    sigma: Annotated[float, replace(_SHARED["sigma"], when=_CAUCHY)] = 1.0
    true_upper: Annotated[
        float,
        Slider(
            label="True θ",
            group=Group.WORLD,
            low=0.5,
            high=5,
            step=0.05,
            limits=_POSITIVE,
            concept=TRUTH,
            when=_UNIFORM,
            help="For this model the points are drawn evenly between 0 and the true θ, since none may be negative.",
        ),
    ] = 3.0

    @property
    def source(self) -> es.Density:
        return es.Uniform(0, self.true_upper) if self.model == "uniform" else super().source

    def source_code(self) -> str:
        return f"es.Uniform(0, {self.true_upper})" if self.model == "uniform" else super().source_code()

    @property
    def in_use(self) -> "ZeroSlope":
        """The settings of the points that are fitted. Finding every Cauchy maximum costs up to n² terms."""
        return self.near(n=min(self.n, MOST_POINTS))


def scene(settings: ZeroSlope) -> Scene:
    used = settings.in_use
    drawn = (_uniform_scene if settings.model == "uniform" else _cauchy_scene)(used, used.sample())
    left_out = f"The first {used.n} of {settings.n:,} points are used" if used.n < settings.n else ""
    drawn.main[0].panels[0].note(left_out, CANDIDATE, across=0.99)
    return drawn


def _cauchy_scene(settings: ZeroSlope, x: es.Array) -> Scene:
    theta, scale = settings.theta, settings.scale
    flats = es.cauchy_stationary_points(x, scale)
    # Maxima and minima alternate, so the climb ends on the maximum between the minima on either side of θ.
    summit = 2 * int(np.searchsorted(flats.location[1::2], theta))
    numbers = {
        "theta_hat": flats.best,
        "best_log_likelihood": float(flats.log_likelihood.max()),
        "log_likelihood": float(es.cauchy_log_likelihood(x, theta, scale)),
        "score": float(es.cauchy_score(x, theta, scale)),
        "maxima": int(flats.is_maximum.sum()),
        "climb_ends": float(flats.location[summit]),
        "climb_log_likelihood": float(flats.log_likelihood[summit]),
    }
    axis = Axis.covering(_AXIS_TITLE, theta, x.min() - 1 - scale, x.max() + 1 + scale)
    guess = es.StudentT(theta, scale**2, df=1)
    points = Panel(axis, Axis.up_to("p(x | θ)", float(guess.pdf([theta])[0])))
    if settings.is_drawn:
        density_curve(points, settings.truth, TRUTH, name="truth")
    top = density_curve(points, guess, GUESS, grid=theta + scale * _CAUCHY_OFFSETS)
    draw_stems(points, x, guess)
    draw_sample(points, x)
    points.handles.append(Handle("theta", "Your guess θ", *top, GUESS, moves="x"))
    figure = Figure(
        "A Cauchy density, its log-likelihood and the slope",
        "Three panels share one axis: the sample under a Cauchy density, the log-likelihood of its centre θ, and the "
        "slope, which crosses zero at every maximum and minimum.",
        [points, *cauchy_panels(x, scale, flats, axis, theta)],
    )
    best = highest_maxima(flats)
    kinds = "one maximum" if numbers["maxima"] == 1 else f"{numbers['maxima']} maxima, {numbers['maxima'] - 1} between"
    return Scene(
        main=[figure],
        readouts=[
            Readout("ML estimate θ̂", fixed(flats.best, 3), ML, note="the highest peak" if len(best) == 1 else "a tie"),
            Readout("Places with zero slope", str(len(flats.location)), ML, note=kinds),
            Readout("Log-likelihood l(θ)", fixed(numbers["log_likelihood"]), GUESS, note="at your θ"),
            Readout("Score dl/dθ", fixed(numbers["score"], signed=True), GUESS, note="the tangent's slope"),
            Readout("A climb from θ ends at", fixed(numbers["climb_ends"], 3), GUESS, note="the top of your hill"),
        ],
        sentence=_cauchy_sentence(settings, x, flats, numbers),
        numbers=numbers,
        sample={"x": x},
    )


def _cauchy_sentence(settings: ZeroSlope, x: es.Array, flats: es.StationaryPoints, numbers: dict[str, float]) -> str:
    best, end = highest_maxima(flats), numbers["climb_ends"]
    if len(flats.location) == 1:
        is_level = abs(numbers["score"]) * settings.scale < 0.01
        if is_level and x.min() < settings.theta < x.max() and abs(settings.theta - end) > settings.scale:
            return (
                "The slope at your θ is almost zero, yet this is neither a peak nor a dip. l levels off, as it does at "
                f"an inflection, and then goes on rising to θ̂ = {fixed(end)}."
            )
        return (
            f"Here the slope is zero in only one place, so any climb ends at θ̂ = {fixed(flats.best)}. Narrow γ, or "
            "put two points far apart, and there can be several."
        )
    start = f"The slope is zero in {len(flats.location)} places."
    if np.abs(flats.location[1::2] - settings.theta).min() < 1e-3 * settings.scale:
        return f"{start} Your θ is on one of them, and it is a minimum: a small step either way would do better."
    if end not in best:
        shortfall = numbers["best_log_likelihood"] - numbers["climb_log_likelihood"]
        return (
            f"{start} Climbing from your θ ends at {fixed(end)}, which is only a local maximum: θ̂ = "
            f"{fixed(flats.best)} makes the points {from_log(shortfall)} times as likely."
        )
    if len(best) > 1:
        return (
            f"{start} Climbing from your θ ends at {fixed(end)}. {len(best)} peaks tie for the top, so θ̂ is not unique."
        )
    return (
        f"{start} Climbing from your θ ends at the highest, θ̂ = {fixed(end)}, but only comparing the peaks shows that."
    )


def _uniform_scene(settings: ZeroSlope, x: es.Array) -> Scene:
    theta = settings.upper
    guess, best = es.Uniform(0, theta), _uniform_estimate(x)
    numbers = {"left_out": float((guess.pdf(x) == 0).sum())}
    if best:
        numbers |= {"theta_hat": best, "best_log_likelihood": float(es.uniform_log_likelihood(x, best))}
    if not numbers["left_out"]:
        numbers |= {
            "log_likelihood": float(es.uniform_log_likelihood(x, theta)),
            "score": float(es.uniform_score(x, theta)),
        }

    # The axis follows the points and not the true θ, which it would give away.
    axis = Axis.covering(_AXIS_TITLE, min(x.min(), 0) - 0.02 * theta, 1.1 * theta, 1.5 * x.max())
    points = Panel(axis, Axis.up_to("p(x | θ)", 1.3 / min(theta, max(best or theta, theta / 10))))
    if settings.is_drawn:
        _draw_box(points, settings.true_upper, TRUTH, "truth")
    _draw_box(points, theta, GUESS, "your density")
    draw_stems(points, x, guess)
    draw_sample(points, x)
    points.handles.append(Handle("upper", "Your guess θ", theta, 1 / theta, GUESS, moves="x"))
    figure = Figure(
        "A uniform density, its likelihood and the slope",
        "Three panels share one axis: the sample under a flat density from 0 to θ, the likelihood, which jumps at the "
        "largest point and then falls, and the slope of its logarithm, which is always negative.",
        [points, *uniform_panels(x, best, axis, theta)],
    )
    fits = "score" in numbers
    return Scene(
        main=[figure],
        readouts=[
            Readout("ML estimate θ̂", fixed(best, 3) if best else "none", ML, note="the largest point" if best else ""),
            Readout("Places with zero slope", "0", ML, note="−n/θ is never zero"),
            Readout(
                "Likelihood p(D | θ)",
                from_log(numbers["log_likelihood"]) if fits else "0",
                GUESS,
                note="the product of the stems",
            ),
            Readout(
                "Score dl/dθ", fixed(numbers["score"]) if fits else "none", GUESS, note="−n/θ" if fits else "l is −∞"
            ),
            Readout("Points left out", f"{numbers['left_out']:.0f}", GUESS, note="outside 0 to θ"),
        ],
        sentence=_uniform_sentence(x, theta, numbers),
        numbers=numbers,
        sample={"x": x},
    )


def _uniform_estimate(x: es.Array) -> float | None:
    try:
        return es.fit_uniform(x).upper
    except es.EstimationError:
        return None


def _draw_box(panel: Panel, upper: float, concept: Concept, name: str) -> None:
    height = es.Uniform(0, upper).pdf([0])[0]
    panel.curve([0, 0, upper, upper], [0, height, height, 0], concept, name=name)


def _uniform_sentence(x: es.Array, theta: float, numbers: dict[str, float]) -> str:
    if x.min() < 0:
        return "No Uniform(0, θ) can give a negative point, so the likelihood is 0 for every θ. Drag or type the points above 0."
    if "theta_hat" not in numbers:
        return "Every point is 0, so the likelihood grows without limit as θ shrinks. There is no ML estimate."
    best = f"θ̂ = {fixed(numbers['theta_hat'])}"
    if numbers["left_out"]:
        return (
            f"Your density ends short of {counted(int(numbers['left_out']), 'point')}. One stem of height 0 makes the "
            f"whole product 0, until θ reaches the largest point, {best}."
        )
    if theta < 1.001 * numbers["theta_hat"]:
        return f"Your θ is within 0.1% of {best}, yet the slope is not zero. This maximum is on the edge of the possible values."
    return (
        f"The slope is negative, so a smaller θ is better, right down to the largest point, {best}. There the "
        "likelihood falls off a cliff, and the slope has never been zero."
    )


def script(settings: ZeroSlope) -> str:
    used = settings.in_use
    if settings.model == "cauchy":
        return f"""
            {used.sample_code()}
            theta, scale = {settings.theta}, {settings.scale}

            flats = es.cauchy_stationary_points(x, scale)
            theta_hat, maxima = flats.best, flats.is_maximum.sum()
            log_likelihood = es.cauchy_log_likelihood(x, theta, scale)
            score = es.cauchy_score(x, theta, scale)
        """
    if _uniform_estimate(used.sample()) is None:
        return f"{used.sample_code()}\n# These points have no ML estimate, so es.fit_uniform(x) would raise."
    return f"""
        {used.sample_code()}
        theta = {settings.upper}

        theta_hat = es.fit_uniform(x).upper
        log_likelihood = es.uniform_log_likelihood(x, theta)
        score = es.uniform_score(x, theta)
    """


def _typed(*points: float, **others: object) -> ZeroSlope:
    return ZeroSlope.model_validate({"n": len(points), "points": tuple(enumerate(points)), **others})


VIEW = View(
    name="slope",
    title="When zero slope isn't enough",
    hint="Drag θ from one flat place to the next. Drag the points together until the peaks merge. Then try the uniform.",
    defaults=ZeroSlope(),
    scene=scene,
    script=script,
    presets={
        "Two points: the average is a minimum": _typed(-3, 3, scale=1, theta=0),
        "A peak for each cluster": _typed(-2.2, -2, 0.5, 3.3, 3.5, 3.9, scale=0.4, theta=-1),
        "An inflection: flat, but no peak": _typed(0, 0, 4.63, scale=1, theta=3.8),
        "A wide Cauchy has one peak": ZeroSlope(scale=1.5),
        "Uniform: the maximum is on the edge": ZeroSlope(model="uniform"),
        "Uniform: thirty points": ZeroSlope(model="uniform", n=30),
    },
)
