"""The controls of a Gaussian prior on one feature's mean, for fields named `mu0` and `sigma0`."""

from typing import Annotated

from dashboard.controls import Group, Slider
from dashboard.palette import PRIOR
from dashboard.points import FARTHEST
from dashboard.sample import ANYWHERE

PriorMean = Annotated[
    float,
    Slider(
        label="Prior mean μ₀",
        group=Group.MODEL,
        low=-5,
        high=5,
        step=0.05,
        limits=ANYWHERE,
        concept=PRIOR,
        help="Your best guess at the mean before you see any point.",
    ),
]

PriorSigma = Annotated[
    float,
    Slider(
        label="Prior σ₀",
        group=Group.MODEL,
        low=0.1,
        high=10,
        limits=(0.01, FARTHEST),
        concept=PRIOR,
        help="The prior's standard deviation: how unsure you are of μ₀. A wide prior leaves the decision to the data.",
    ),
]
