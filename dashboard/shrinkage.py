"""What the views of a MAP mean share, in one dimension and in two."""

import math
from typing import Annotated

from dashboard.controls import Group, Switch
from dashboard.notation import percent, share_text, significant
from dashboard.palette import MAP, ML
from dashboard.scene import Readout

FlatPrior = Annotated[
    bool, Switch("Flat prior", Group.MODEL, help="A prior that favours no value of the mean over any other.")
]
WHEN_NOT_FLAT = ("flat", ("0",))


def fraction_readout(numbers: dict[str, float], formula: str) -> Readout:
    ratio = "∞" if math.isinf(numbers["ratio"]) else significant(numbers["ratio"])
    return Readout("Way to x̄: r/(1 + r)", share_text(numbers["fraction"], 1), MAP, note=f"r = {formula} = {ratio}")


def error_readouts(numbers: dict[str, float]) -> list[Readout]:
    return [
        Readout(f"{name}'s MSE", significant(numbers[key]), concept, note="exact mean sq. error", tells_truth=True)
        for name, key, concept in (("ML", "ml_mse", ML), ("MAP", "map_mse", MAP))
    ]


def verdict(numbers: dict[str, float]) -> str:
    """Whether this prior pays over repeated samples at the true mean."""
    change = numbers["map_mse"] / numbers["ml_mse"]
    if abs(change - 1) < 0.01:
        return "At the true mean, its mean squared error is within 1% of ML's."
    if change < 1:
        return f"At the true mean the prior helps: on average, the squared error is {percent(change, 0)} of ML's."
    return f"At the true mean the prior hurts: on average, the squared error is {significant(change)} times ML's."
