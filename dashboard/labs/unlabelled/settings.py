"""The classes that the points come from, and the guess that EM starts from."""

from typing import Annotated, Any, Self

import estimation as es
from dashboard.controls import Choice, Group, Slider
from dashboard.labs.train_one.training import class_name, form_control
from dashboard.palette import class_concept
from dashboard.plane import PlaneSettings, angle_control, place_control, spread_control
from dashboard.settings import SampleSeed

MOST_STEPS = 40
LETTERS = "ABC"


def _options(index: int) -> dict[str, Any]:
    return {"folded": True, "concept": class_concept(index), "when": ("classes", ("3",)) if index == 2 else None}


def _start(index: int, feature: str) -> Slider:
    reach = 7 if feature == "x₁" else 5
    return place_control(f"Start {LETTERS[index]}: {feature}", Group.MODEL, reach, **_options(index))


def _mean(index: int, feature: str) -> Slider:
    return place_control(f"{class_name(index)}: mean {feature}", Group.WORLD, 4, **_options(index))


def _spread(index: int, axis: str) -> Slider:
    return spread_control(f"{class_name(index)}: σ, {axis} axis", Group.WORLD, 2, **_options(index))


def _angle(index: int) -> Slider:
    return angle_control(f"{class_name(index)}: turn", Group.WORLD, **_options(index))


class Unlabelled(PlaneSettings):
    iteration: Annotated[
        int,
        Slider(
            label="EM steps",
            group=Group.MODEL,
            low=0,
            high=MOST_STEPS,
            step=1,
            whole=True,
            play=3,
            help="Each step shares the points among the components, then refits each component to its share.",
        ),
    ] = 3
    form: Annotated[es.Covariance, form_control()] = "full"
    start_sigma: Annotated[
        float,
        Slider("Starting σ", Group.MODEL, 0.1, 3, 0.05, help="Every component starts round, with this σ."),
    ] = 1.0
    a_x: Annotated[float, _start(0, "x₁")] = -3.0
    a_y: Annotated[float, _start(0, "x₂")] = 3.5
    b_x: Annotated[float, _start(1, "x₁")] = 1.5
    b_y: Annotated[float, _start(1, "x₂")] = 3.5
    c_x: Annotated[float, _start(2, "x₁")] = -1.5
    c_y: Annotated[float, _start(2, "x₂")] = -3.0
    n: Annotated[
        int,
        Slider("Points n", Group.DATA, 10, 500, whole=True, help="The total. Each point draws its class first."),
    ] = 150
    seed: SampleSeed = 1
    classes: Annotated[
        str,
        Choice(
            "Classes", Group.WORLD, {"2": "2", "3": "3"}, help="EM is told this number, and fits one Gaussian each."
        ),
    ] = "3"
    p1: Annotated[
        float,
        Slider(
            label="Class prior P(ω₁)",
            group=Group.WORLD,
            low=0.1,
            high=0.9,
            step=0.01,
            concept=class_concept(0),
            help="The chance that a point belongs to class 1. The other classes share the rest equally.",
        ),
    ] = 0.4
    c1_x: Annotated[float, _mean(0, "x₁")] = -3.0
    c1_y: Annotated[float, _mean(0, "x₂")] = 0.0
    c1_a: Annotated[float, _spread(0, "first")] = 1.3
    c1_b: Annotated[float, _spread(0, "second")] = 0.7
    c1_angle: Annotated[float, _angle(0)] = 110.0
    c2_x: Annotated[float, _mean(1, "x₁")] = 1.5
    c2_y: Annotated[float, _mean(1, "x₂")] = 1.8
    c2_a: Annotated[float, _spread(1, "first")] = 1.4
    c2_b: Annotated[float, _spread(1, "second")] = 0.6
    c2_angle: Annotated[float, _angle(1)] = 20.0
    c3_x: Annotated[float, _mean(2, "x₁")] = 2.5
    c3_y: Annotated[float, _mean(2, "x₂")] = -1.5
    c3_a: Annotated[float, _spread(2, "first")] = 1.0
    c3_b: Annotated[float, _spread(2, "second")] = 0.8
    c3_angle: Annotated[float, _angle(2)] = -30.0

    @property
    def class_prefixes(self) -> list[str]:
        return ["c1", "c2", "c3"][: int(self.classes)]

    @property
    def start_prefixes(self) -> list[str]:
        return list(LETTERS.lower()[: int(self.classes)])

    @property
    def class_priors(self) -> list[float]:
        others = int(self.classes) - 1
        return [self.p1, *[round((1 - self.p1) / others, 12)] * others]

    def at_the_start(self) -> Self:
        """A key for what is the same at every step."""
        return self.model_copy(update={"iteration": 0})

    def world_only(self) -> Self:
        """A key for what is the same from every start."""
        names = (name for name, control in self.controls().items() if control.group is Group.MODEL and name != "form")
        return self.model_copy(update=dict.fromkeys(names, 0))
