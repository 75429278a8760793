"""The log-likelihood of a Gaussian whose mean and variance are both unknown."""

from dataclasses import replace
from typing import Annotated, Self

import estimation as es
from dashboard.controls import Group, Slider
from dashboard.figures import Axis, Figure, Handle, Panel
from dashboard.figures.shapes import density_curve
from dashboard.guess import THETA_CONTROL, draw_stems, peak_height
from dashboard.labs.surface.landscape import CLIMBING, Landscape
from dashboard.notation import fixed, from_log, significant
from dashboard.palette import GUESS, ML, TRUTH, UNBIASED
from dashboard.points import FARTHEST
from dashboard.sample import SampleSettings, draw_sample
from dashboard.scene import Readout, Scene
from dashboard.settings import Settings
from dashboard.view import View

MOST_STEPS = 40
# A score per point, in units of the guess's own spread, below which the guess counts as on that zero-score curve.
_LEVEL = 0.005
# A bell with less variance is the same spike on the screen, and too tall a number to send.
_NARROWEST_DRAWN = 1e-30


class Surface(SampleSettings):
    guess_mu: Annotated[
        float,
        replace(THETA_CONTROL, label="Your guess μ", help="The mean of your candidate density. The climb starts here."),
    ] = -0.25
    guess_variance: Annotated[
        float,
        Slider(
            label="Your guess σ²",
            group=Group.MODEL,
            low=0.05,
            high=20,
            limits=(0.001, FARTHEST**2),
            concept=GUESS,
            help="The variance of your candidate density. The climb starts here.",
        ),
    ] = 1.5
    climb: Annotated[
        int,
        Slider(
            label="Steps uphill",
            group=Group.MODEL,
            low=0,
            high=MOST_STEPS,
            step=1,
            whole=True,
            concept=GUESS,
            play=6,
            help="Each step takes μ and σ² a quarter of the way to where their own score is zero.",
        ),
    ] = 0

    def dragged(self, handle: str, x: float, y: float) -> Self:
        """Taking hold of the guess in mid-climb ends the climb where it had got to."""
        if not handle.startswith(CLIMBING):
            return super().dragged(handle, x, y)
        mean, variance = _landscape(self, self.sample()).guess
        stopped = self.near(guess_mu=mean, guess_variance=variance, climb=0)
        return Settings.dragged(stopped, handle.removeprefix(CLIMBING), x, y)


def scene(settings: Surface) -> Scene:
    x = settings.sample()
    land = _landscape(settings, x)
    numbers = _numbers(land)
    start, reach = settings.guess_mu, 3 * (land.peak[1] if land.peak else 1) ** 0.5
    centre = float(land.summary.mean[0])
    means = Axis.covering(
        "x, and the mean μ", start - 0.25, start + 0.25, centre - reach, centre + reach, *settings.extent(x)
    )
    variances = land.variance_axis(settings.sigma**2 if settings.is_drawn else 0)
    contours = land.contour_panel(means, variances)
    if settings.is_drawn:
        contours.points(settings.mu, settings.sigma**2, TRUTH, size=11)
        contours.label(settings.mu, settings.sigma**2, "truth\u2002", TRUTH, "middle left")
    figure = Figure(
        land.title,
        "Above, the sample under your density and the ML fit. Below, contours of the log-likelihood over mean and "
        "variance, with your guess, its gradient, and the two curves on which one score is zero.",
        [_points_panel(settings, x, land, means), contours],
    )
    return Scene(
        main=[figure],
        side=land.slices(means, variances),
        side_share=0.32,
        readouts=_readouts(numbers),
        sentence=_sentence(land, numbers),
        numbers=numbers,
        sample={"x": x},
    )


def _landscape(settings: Surface, x: es.Array) -> Landscape:
    return Landscape(es.summarise(x), settings.guess_mu, settings.guess_variance, settings.climb)


def _numbers(land: Landscape) -> dict[str, float]:
    numbers = {
        "mean": land.guess[0],
        "variance": land.guess[1],
        "log_likelihood": land.height(*land.guess),
        "mean_score": float(land.score.mean),
        "variance_score": float(land.score.variance),
    }
    if land.peak and land.unbiased:
        numbers |= {
            "mu_hat": land.peak[0],
            "variance_hat": land.peak[1],
            "best_log_likelihood": land.height(*land.peak),
            "unbiased_variance": land.unbiased[1],
            "unbiased_log_likelihood": land.height(*land.unbiased),
        }
    return numbers


def _points_panel(settings: Surface, x: es.Array, land: Landscape, axis: Axis) -> Panel:
    guess = es.Gaussian(*land.guess)
    others = [(es.Gaussian(land.centre, max(land.peak[1], _NARROWEST_DRAWN)), ML, "ML fit")] if land.peak else []
    others += [(settings.truth, TRUTH, "truth")] if settings.is_drawn else []
    narrowest = min([settings.guess_variance, *(other.variance for other, _, _ in others)])
    panel = Panel(axis, Axis.up_to("p(x | μ, σ²)", peak_height(narrowest)), height=0.42)
    for other, concept, name in others:
        density_curve(panel, other, concept, name=name)
    top = density_curve(panel, guess, GUESS, name="your guess")
    draw_stems(panel, x, guess)
    draw_sample(panel, x)
    panel.handles.append(Handle(land.handle("guess_mu"), "Your density's mean", *top, GUESS, moves="x"))
    return panel


def _short(value: float, *, signed: bool = False) -> str:
    """A very narrow guess gives numbers too long for a readout."""
    return fixed(value, signed=signed) if abs(value) < 1e7 else significant(value)


def _readouts(numbers: dict[str, float]) -> list[Readout]:
    place = f"at ({fixed(numbers['mean'])}, {significant(numbers['variance'])})"
    guess = [
        Readout("Your l(μ, σ²)", _short(numbers["log_likelihood"]), GUESS, note=place),
        Readout("Score ∂l/∂μ", _short(numbers["mean_score"], signed=True), GUESS, note="the slope across"),
        Readout("Score ∂l/∂σ²", _short(numbers["variance_score"], signed=True), GUESS, note="the slope upward"),
    ]
    estimates = [
        ("ML mean μ̂", ML, "mu_hat"),
        ("ML σ̂², divisor n", ML, "variance_hat"),
        ("C, divisor n − 1", UNBIASED, "unbiased_variance"),
    ]
    if "mu_hat" not in numbers:
        return guess + [Readout(label, "none", concept, note="no peak") for label, concept, _ in estimates]
    heights = (f"l = {fixed(numbers[f'{name}_log_likelihood'], 3)}" for name in ("best", "unbiased"))
    values = fixed(numbers["mu_hat"], 3), *(significant(numbers[name], 4) for _, _, name in estimates[1:])
    return guess + [
        Readout(label, value, concept, note=note)
        for (label, concept, _), value, note in zip(estimates, values, ("the sample mean", *heights), strict=True)
    ]


def _sentence(land: Landscape, numbers: dict[str, float]) -> str:
    if not land.peak:
        cause = "One point has" if land.summary.count == 1 else "These points have"
        return (
            f"{cause} no spread, so there is no peak to climb. With μ on the data, the likelihood grows without "
            "limit as σ² shrinks to 0. ML needs two different points."
        )
    shortfall = numbers["best_log_likelihood"] - numbers["log_likelihood"]
    if shortfall < 0.001:
        loss = numbers["best_log_likelihood"] - numbers["unbiased_log_likelihood"]
        return (
            "You are at the peak, to within 0.1%. Both scores are zero only here, where the two curves cross. The "
            f"unbiased C is larger than σ̂², and its log-likelihood is lower by {significant(loss, 2)}."
        )
    mean, variance = land.guess
    across = (numbers["mu_hat"] - mean) / variance**0.5
    up = float(es.best_variance(land.summary, mean)) / variance - 1
    ways = [
        *([f"move μ {'right' if across > 0 else 'left'}"] if abs(across) > _LEVEL else []),
        *([f"{'widen' if up > 0 else 'narrow'} your density"] if abs(up) > _LEVEL else []),
    ]
    advice = f"The scores say: {' and '.join(ways)}." if ways else "You are close to both zero-score curves."
    if len(ways) == 1:
        advice += (
            f" You are by the curve where {'∂l/∂σ²' if abs(across) > _LEVEL else '∂l/∂μ'} = 0, but one is not enough."
        )
    ratio = from_log(shortfall, 4 if shortfall < 0.01 else 3)
    return f"The peak makes the points {ratio} times as likely as your guess does. {advice}"


def script(settings: Surface) -> str:
    x = settings.sample()
    guess = f"{settings.sample_code()}\nmean, variance = {settings.guess_mu}, {settings.guess_variance}\n"
    scores = """
log_likelihood = es.log_likelihood(x, mean, variance)
mean_score, variance_score = es.score(x, mean, variance)
"""
    if not _landscape(settings, x).peak:
        return guess + scores
    return f"""{guess}
path = es.climb_likelihood(x, mean, variance, steps={settings.climb})
mean, variance = path.mean[-1], path.variance[-1]{scores}
peak, unbiased = es.fit_ml(x), es.fit_unbiased(x)
mu_hat, variance_hat, unbiased_variance = peak.mean[0], peak.variance, unbiased.variance
best_log_likelihood, unbiased_log_likelihood = peak.log_likelihood(x), unbiased.log_likelihood(x)
"""


VIEW = View(
    name="surface",
    title="Mean and variance",
    hint="Drag your guess over the contours or along a slice, then press Play to climb. The points can be dragged too.",
    defaults=Surface(),
    scene=scene,
    script=script,
    presets={
        "At the top": Surface(climb=MOST_STEPS),
        "Too narrow: a cliff": Surface(guess_mu=0.5, guess_variance=0.3),
        "Too wide: a plateau": Surface(guess_mu=3.5, guess_variance=6),
        "Two points: C is twice σ̂²": Surface(n=2, points=((0, 0.0), (1, 2.0)), climb=MOST_STEPS),
        "A hundred points: a sharp peak": Surface(n=100),
        "One point: no peak": Surface(n=1),
    },
)
