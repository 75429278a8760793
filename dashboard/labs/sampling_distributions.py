"""One experiment, then thousands: where the estimates of a mean and a variance land."""

import math
from dataclasses import replace
from typing import Annotated

import numpy as np

import estimation as es
from dashboard.controls import Choice, Group, Slider
from dashboard.estimators import (
    DIVISORS,
    OFFSETS,
    entry_with_error,
    mean_control,
    repeats_control,
    variance_control,
)
from dashboard.figures import Axis, Figure, Handle, Panel
from dashboard.figures.axis import round_up
from dashboard.figures.piles import ABOVE_PILES, Piles
from dashboard.figures.shapes import bell_grid
from dashboard.notation import fixed, percent
from dashboard.palette import DATA, ML, TRUTH
from dashboard.scene import Readout, Scene, Table
from dashboard.settings import SampleSeed, Settings
from dashboard.view import View

_SHAPES = {"gaussian": "Gaussian", "uniform": "Uniform", "exponential": "Exponential", "laplace": "Laplace"}
_SHORTEST_ARROW = 0.025
# In units of σ² and of σ.
_VARIANCE_BINS = np.linspace(0, 6, 61)
_MEAN_BINS = np.linspace(-4.5, 4.5, 91)
# Crowded towards zero, where a chi-square is steepest.
_CHI_SQUARE_GRID = 6 * np.linspace(0.005, 1, 91) ** 2
# Doubled at the places where a uniform or an exponential density jumps.
_TRUTH_GRID = np.sort(np.append(np.linspace(-5, 5, 81), np.add.outer([-math.sqrt(3), -1, math.sqrt(3)], [-1e-6, 1e-6])))


class Repeated(Settings):
    centre: Annotated[
        str,
        Choice(
            "Measure from",
            Group.MODEL,
            {"sample": "μ̂", "true": "the true μ"},
            help="Whether the squared distances are taken from the sample's own mean, or from the true one.",
        ),
    ] = "sample"
    repeats: Annotated[int, repeats_control(4000)] = 4000
    n: Annotated[
        int, Slider("Points in each, n", Group.DATA, 2, 30, 1, whole=True, help="The size of each experiment's sample.")
    ] = 4
    seed: SampleSeed = 7
    shape: Annotated[
        es.Shape,
        Choice("Shape", Group.WORLD, _SHAPES, help="Each has the same mean and variance, and different tails."),
    ] = "gaussian"
    variance: Annotated[float, variance_control()] = 2.0
    mu: Annotated[float, mean_control()] = 1.0

    @property
    def knows_mean(self) -> bool:
        return self.centre == "true"


def scene(settings: Repeated) -> Scene:
    n, mu, variance = settings.n, settings.mu, settings.variance
    truth = es.with_moments(settings.shape, mu, variance)
    summaries = es.repeat_summaries(truth, n, settings.repeats, settings.seed)
    latest = es.repeat_samples(truth, n, settings.repeats, settings.seed)[-1, :, 0]
    known = mu if settings.knows_mean else None
    # One row for μ̂, then one for each divisor.
    estimates = np.array([summaries.mean[:, 0], *(summaries.cov(d.offset, known)[:, 0, 0] for d in DIVISORS)])
    simulated = es.simulated_moments(estimates.T, [mu, *[variance] * len(DIVISORS)])
    of_variance = es.variance_estimator_moments(n, variance, n + OFFSETS, truth.kurtosis, known_mean=known is not None)
    exact = es.Moments(*map(np.append, es.mean_estimator_moments(n, mu, variance), of_variance))
    numbers = _numbers(simulated, exact)
    return Scene(
        main=[_variances(settings, estimates[1:], simulated.mean.value[1:])],
        side=[_means(settings, truth, latest, estimates[:1]), _table(simulated, exact, settings.repeats)],
        side_share=0.56,
        readouts=[
            *(
                Readout(
                    f"Average, divisor {divisor.text}",
                    entry_with_error(simulated.mean, row),
                    divisor.concept,
                    note=_expectation(settings, n + divisor.offset),
                )
                for row, divisor in enumerate(DIVISORS, 1)
            ),
            Readout("Average μ̂", entry_with_error(simulated.mean, 0), ML, note="expect μ"),
            Readout("Variance of μ̂", _spread(simulated, 0, settings.repeats), ML, note=f"expect σ²/{n}"),
        ],
        sentence=_sentence(settings, simulated, exact),
        numbers=numbers,
        sample={"x": latest},
    )


def _numbers(simulated: es.SimulatedMoments, exact: es.Moments) -> dict[str, float]:
    columns = {
        "average": simulated.mean.value,
        "standard_error": simulated.mean.standard_error,
        "simulated_mse": simulated.mse.value,
        "expected": exact.mean,
        "exact_variance": exact.variance,
        "exact_mse": exact.mse,
    }
    keys = ["mean", *(divisor.key for divisor in DIVISORS)]
    return {
        f"{name}_{key}": value
        for name, column in columns.items()
        for key, value in zip(keys, column.tolist(), strict=True)
        if not math.isnan(value)
    }


def _variances(settings: Repeated, estimates: es.Array, averages: es.Array) -> Figure:
    n, variance = settings.n, settings.variance
    curves = [es.variance_sampling_density(n, variance, n + k, known_mean=settings.knows_mean) for k in OFFSETS]
    piles = Piles.of(estimates, variance * _VARIANCE_BINS, curves[-1])
    top = round_up(2.5 * variance)
    axis = Axis("estimate of σ²", -0.02 * top, top)
    panels = []
    for row, divisor in enumerate(DIVISORS):
        concept, average = divisor.concept, float(averages[row])
        panel = piles.panel(row, axis, divisor.over, concept)
        if settings.shape == "gaussian":
            piles.draw_exact(panel, curves[row], variance * _CHI_SQUARE_GRID, concept)
        panel.vertical(variance, TRUTH, "true σ²" if row == 1 else None)
        panel.segments(average, 0, average, ABOVE_PILES, replace(concept, dash="solid"), width=2.5)
        if abs(average - variance) > _SHORTEST_ARROW * top:
            panel.arrows(variance, ABOVE_PILES, average, ABOVE_PILES, replace(concept.as_truth(), dash="solid"))
        panel.points(estimates[row, -1], 0, concept, size=10)
        panel.note(f"average {fixed(average)}", concept, across=0.99)
        beyond = np.count_nonzero(estimates[row] > top) / settings.repeats
        panel.note(f"{percent(beyond)} lie further →" if beyond else "", DATA, across=0.99, up=0.35)
        panels.append(panel)
    panels[0].handles.append(Handle("variance", "True variance", variance, 0.8, TRUTH, moves="x"))
    return Figure(
        f"Σ(xₖ − {'μ' if settings.knows_mean else 'μ̂'})² over three divisors"
        + (", under the exact curves" if settings.shape == "gaussian" else " (no exact curve for this shape)"),
        "Histograms of the variance estimates with divisors n − 1, n and n + 1. In each, a solid line marks the "
        "average, a dashed one the true variance, and a marker the latest experiment.",
        panels,
    )


def _means(settings: Repeated, truth: es.Density, latest: es.Array, means: es.Array) -> Figure:
    mu, sigma, mean = settings.mu, truth.std, float(means[0, -1])
    axis = Axis.covering("x, and its estimated mean μ̂", mu - 3 * sigma, mu + 3 * sigma)
    one = Panel(axis, Axis("the latest", -0.16, 1.15, ticks=False), height=0.8)
    grid = mu + sigma * _TRUTH_GRID
    heights = truth.pdf(grid)
    one.curve(grid, heights / heights.max(), TRUTH)
    one.points(latest, np.zeros(len(latest)), DATA, size=9, opacity=0.8)
    one.segments(mean, 0, mean, 0.35, ML)
    one.points(mean, 0.35, ML, size=10)
    one.label(mean, 0.35, " μ̂", ML, "middle right")
    one.handles.append(Handle("mu", "True mean", mu, 1.0, TRUTH, moves="x"))

    curve = es.mean_sampling_density(settings.n, mu, settings.variance)
    piles = Piles.of(means, mu + sigma * _MEAN_BINS, curve)
    many = piles.panel(0, axis, "every μ̂", ML)
    if settings.shape == "gaussian":
        piles.draw_exact(many, curve, bell_grid(mu, curve.std), ML)
    many.vertical(mu, TRUTH, "true μ")
    many.points(mean, 0, ML, size=10)
    return Figure(
        f"Experiment {settings.repeats:,}, and the means of all so far",
        "Above, the latest sample under the true density, with its mean. Below, a histogram of every sample's mean.",
        [one, many],
    )


def _table(simulated: es.SimulatedMoments, exact: es.Moments, repeats: int) -> Table:
    decimals = 3 if exact.mse.max() < 1 else 2
    rows = [
        [
            label,
            entry_with_error(simulated.bias, row, decimals),
            fixed(exact.bias[row], decimals),
            _spread(simulated, row, repeats, decimals),
            fixed(exact.variance[row], decimals),
            entry_with_error(simulated.mse, row, decimals),
            fixed(exact.mse[row], decimals),
        ]
        for row, label in enumerate(["μ̂", *(divisor.over for divisor in DIVISORS)])
    ]
    # Set tight, so that seven columns still fit at a projector's type size.
    rows = [[cell.replace(" ± 0.", "±.").replace(" ± ", "±") for cell in row] for row in rows]
    header = ["", "Bias", "exact", "Variance", "exact", "MSE", "exact"]
    return Table(
        "Simulated ± standard error, beside exact. MSE = bias² + variance", rows, header=header, tells_truth=True
    )


def _spread(simulated: es.SimulatedMoments, row: int, repeats: int, decimals: int = 3) -> str:
    # Two estimates lie equally far from their average, which would pass for a standard error of zero.
    if repeats > 2:
        return entry_with_error(simulated.variance, row, decimals)
    return f"{fixed(simulated.variance.value[row], decimals)} ± ?" if repeats == 2 else "none yet"


def _expectation(settings: Repeated, divisor: int) -> str:
    if settings.repeats == 1:
        return "of one experiment"
    freedom = settings.n if settings.knows_mean else settings.n - 1
    return "expect σ²" if freedom == divisor else f"expect {freedom}/{divisor} of σ²"


def _sentence(settings: Repeated, simulated: es.SimulatedMoments, exact: es.Moments) -> str:
    n = settings.n
    seen = (
        f"In this one experiment, divisor n gives {fixed(simulated.mean.value[2])}."
        if settings.repeats == 1
        else f"Over {settings.repeats:,} experiments, divisor n averages {entry_with_error(simulated.mean, 2, 2)}."
    )
    least = DIVISORS[int(exact.mse[1:].argmin())].text
    if settings.knows_mean:
        return (
            f"{seen} Measured from the true μ it is unbiased, and n − 1 overshoots. The bias came from fitting μ̂ "
            f"to the same points. For mean squared error, none of the three beats {least}."
        )
    return (
        f"{seen} Its expectation is {n - 1}/{n} of σ²: points lie closer to their own μ̂ than to μ. "
        f"Divisor n − 1 is unbiased, but for mean squared error none of the three beats {least}."
    )


def script(settings: Repeated) -> str:
    known, flag = (f", known_mean={settings.mu}", ", known_mean=True") if settings.knows_mean else ("", "")
    return f"""
        n, repeats, variance = {settings.n}, {settings.repeats}, {settings.variance}
        truth = es.with_moments("{settings.shape}", {settings.mu}, variance)
        x = es.repeat_samples(truth, n, repeats, seed={settings.seed})[-1]  # the latest experiment
        summaries = es.repeat_summaries(truth, n, repeats, seed={settings.seed})

        average_mean = summaries.mean.mean()
        average_unbiased = summaries.cov(-1{known}).mean()  # divisor n - 1
        average_ml = summaries.cov(0{known}).mean()  # divisor n
        exact = es.variance_estimator_moments(n, variance, [n - 1, n, n + 1], truth.kurtosis{flag})
        expected_unbiased, expected_ml, expected_shrunk = exact.mean
        exact_mse_unbiased, exact_mse_ml, exact_mse_shrunk = exact.mse
    """


VIEW = View(
    name="sampling",
    title="Sampling distributions",
    hint="Press Play: one experiment, then thousands. Raise n, change the shape, or measure from the true μ.",
    defaults=Repeated(),
    scene=scene,
    script=script,
    presets={
        "One experiment": Repeated(repeats=1),
        "Two points: ML gets half": Repeated(n=2),
        "Thirty points: little bias left": Repeated(n=30),
        "The true μ: divisor n is unbiased": Repeated(centre="true"),
        "Skewed data: n − 1 is still unbiased": Repeated(shape="exponential"),
        "Uniform data: n has the least error": Repeated(shape="uniform", n=10),
    },
)
