"""The settings of a wrong model in the plane: two true classes that can be dragged, and the form assumed for them."""

from typing import Annotated, Any

import estimation as es
from dashboard.controls import Choice, Group, Slider
from dashboard.notation import spelled
from dashboard.plane import PlaneSettings, angle_control, place_control, spread_control
from dashboard.settings import SampleSeed

SIZES = (6, 10, 18, 30, 60, 100, 300, 1000, 3000)
OUTLIER_VARIANCE = 0.25

_FORMS = {"spherical": "Spherical: one σ²I", "shared": "Shared: one Σ", "diagonal": "Diagonal", "full": "Full"}
_SHAPES = {"gaussian": "Two Gaussians", "outliers": "Class 2 has outliers", "two_bumps": "Two bumps per class"}
_OUTLIERS: dict[str, Any] = {"when": ("shape", ("outliers",))}
_BUMPS: dict[str, Any] = {"when": ("shape", ("two_bumps",))}


def _place(label: str, **options: Any) -> Slider:
    return place_control(label, Group.WORLD, 7, folded=True, **options)


class WrongWorld(PlaneSettings):
    form: Annotated[
        es.Covariance,
        Choice("Covariance", Group.MODEL, _FORMS, help="ML fits one Gaussian of this form to each class."),
    ] = "shared"
    n: Annotated[
        int,
        Slider("Sample size n", Group.DATA, SIZES[0], SIZES[-1], whole=True, play=8, help="Both classes together."),
    ] = 60
    seed: SampleSeed = 1
    shape: Annotated[str, Choice("Shape", Group.WORLD, _SHAPES, help="Your model always assumes two Gaussians.")] = (
        "gaussian"
    )
    outlier_share: Annotated[
        float,
        Slider("Share of outliers", Group.WORLD, 0.01, 0.3, 0.01, help="Of class 2's points.", **_OUTLIERS),
    ] = 0.1
    class_prior: Annotated[
        float,
        Slider("Class prior P(ω₂)", Group.WORLD, 0.05, 0.95, 0.01, help="The fit estimates it from the labels."),
    ] = 0.5
    c1_x: Annotated[float, _place("Class 1 mean, x₁")] = -1.0
    c1_y: Annotated[float, _place("Class 1 mean, x₂")] = 0.0
    c1_a: Annotated[float, spread_control("Class 1 σ, first axis", Group.WORLD, folded=True)] = 2.0
    c1_b: Annotated[float, spread_control("Class 1 σ, second axis", Group.WORLD, folded=True)] = 0.4
    c1_angle: Annotated[float, angle_control("Class 1 angle", Group.WORLD)] = 50.0
    c2_x: Annotated[float, _place("Class 2 mean, x₁")] = 1.0
    c2_y: Annotated[float, _place("Class 2 mean, x₂")] = 0.0
    c2_a: Annotated[float, spread_control("Class 2 σ, first axis", Group.WORLD, folded=True)] = 2.4
    c2_b: Annotated[float, spread_control("Class 2 σ, second axis", Group.WORLD, folded=True)] = 1.2
    c2_angle: Annotated[float, angle_control("Class 2 angle", Group.WORLD, folded=True)] = -30.0
    outliers_x: Annotated[float, _place("Outliers, x₁", **_OUTLIERS)] = -6.0
    outliers_y: Annotated[float, _place("Outliers, x₂", **_OUTLIERS)] = 3.5
    bump1_x: Annotated[float, _place("Class 1's second bump, x₁", **_BUMPS)] = 4.0
    bump1_y: Annotated[float, _place("Class 1's second bump, x₂", **_BUMPS)] = 0.5
    bump2_x: Annotated[float, _place("Class 2's second bump, x₁", **_BUMPS)] = -2.0
    bump2_y: Annotated[float, _place("Class 2's second bump, x₂", **_BUMPS)] = -2.0

    def truth(self) -> es.Classifier:
        first, second = self.gaussian("c1"), self.gaussian("c2")
        classes: list[es.Density] = [first, second]
        if self.shape == "outliers":
            strays = es.Gaussian(self.centre("outliers"), [[OUTLIER_VARIANCE, 0], [0, OUTLIER_VARIANCE]])
            classes[1] = es.Mixture([second, strays], [1 - self.outlier_share, self.outlier_share])
        elif self.shape == "two_bumps":
            bumps = {"bump1": first, "bump2": second}
            classes = [es.Mixture([own, es.Gaussian(self.centre(twin), own.cov)]) for twin, own in bumps.items()]
        return es.Classifier(classes, [1 - self.class_prior, self.class_prior])

    def truth_code(self) -> str:
        """Python that sets `truth` to this one."""
        lines = [f"first = {self.gaussian_code('c1')}", f"second = {self.gaussian_code('c2')}"]
        if self.shape == "outliers":
            lines.append(f"strays = es.Gaussian({self._centre_code('outliers')}, {OUTLIER_VARIANCE} * np.eye(2))")
            lines.append(f"second = es.Mixture([second, strays], [1 - {self.outlier_share}, {self.outlier_share}])")
        elif self.shape == "two_bumps":
            lines += [
                f"{name} = es.Mixture([{name}, es.Gaussian({self._centre_code(twin)}, {name}.cov)])"
                for name, twin in (("first", "bump1"), ("second", "bump2"))
            ]
        priors = f"[1 - {self.class_prior}, {self.class_prior}]"
        return "\n".join([*lines, f"truth = es.Classifier([first, second], class_priors={priors})"])

    def _centre_code(self, prefix: str) -> str:
        return f"[{', '.join(map(spelled, self.centre(prefix)))}]"
