"""The one-dimensional sample that several labs share: drawn from the seed, then edited by hand."""

from collections.abc import Mapping
from typing import Annotated, Self

import numpy as np
from numpy.typing import NDArray

from dashboard.controls import Group, Slider, seed_control
from dashboard.figures import Handle, Panel
from dashboard.figures.shapes import MOST_DRAWN
from dashboard.notation import spelled
from dashboard.palette import DATA, TRUTH
from dashboard.points import FARTHEST, MOST_POINTS, Edits, Points
from dashboard.settings import Settings
from estimation import Density, Gaussian, draw

# Blackboard numbers can lie far from the sliders' own range, so typed and dragged values may follow them there.
ANYWHERE = (-FARTHEST, FARTHEST)
ANY_SPREAD = (0.1, FARTHEST)
_POINT = "point:"

AssumedSigma = Annotated[
    float,
    Slider(
        label="Assumed σ",
        group=Group.MODEL,
        low=0.2,
        high=4,
        step=0.05,
        limits=ANY_SPREAD,
        help="The standard deviation that your model takes as known. It need not be the true one.",
    ),
]


def size_control(least: int = 1, play: float | None = None) -> Slider:
    help_text = "Raising n adds points and keeps those already there."
    return Slider("Sample size n", Group.DATA, least, 10_000, whole=True, shared=True, play=play, help=help_text)


class SampleSettings(Settings):
    """The base of every view of the shared sample."""

    n: Annotated[int, size_control()] = 6
    seed: Annotated[int, seed_control(shared=True)] = 1
    points: Annotated[
        Edits,
        Points(
            "The points",
            Group.DATA,
            shared=True,
            help=f"Type or paste up to {MOST_POINTS} numbers. Empty the box to go back to the drawn sample.",
        ),
    ] = ()
    mu: Annotated[
        float,
        Slider(
            label="True mean μ",
            group=Group.WORLD,
            low=-3,
            high=5,
            step=0.05,
            limits=ANYWHERE,
            concept=TRUTH,
            shared=True,
            help="The mean of the Gaussian that the points are drawn from.",
        ),
    ] = 1.0
    sigma: Annotated[
        float,
        Slider(
            label="True σ",
            group=Group.WORLD,
            low=0.2,
            high=4,
            step=0.05,
            limits=ANY_SPREAD,
            concept=TRUTH,
            shared=True,
            help="The standard deviation of the Gaussian that the points are drawn from.",
        ),
    ] = 1.0

    @property
    def truth(self) -> Gaussian:
        return Gaussian(self.mu, self.sigma**2)

    @property
    def source(self) -> Density:
        """What the points are drawn from. A view whose world is not Gaussian overrides this and `source_code`."""
        return self.truth

    def source_code(self) -> str:
        return f"es.Gaussian({self.mu}, {self.sigma}**2)"

    @property
    def is_drawn(self) -> bool:
        """Whether the truth has a bearing on the sample. It has none once the user has placed every point."""
        last = self._slots(max(self.n, 1))[-1]
        return sum(point is not None and slot <= last for slot, point in self.points) < max(self.n, 1)

    def extent(self, x: NDArray[np.float64]) -> list[float]:
        """The values that an axis for this sample should take in."""
        around_truth = [self.mu - 3 * self.sigma, self.mu + 3 * self.sigma] if self.is_drawn else []
        return [*around_truth, *([x[:MOST_DRAWN].min(), x[:MOST_DRAWN].max()] if len(x) else [])]

    def sample(self, n: int | None = None) -> NDArray[np.float64]:
        """The first n points (this view's own n by default), as an (n,) array."""
        n = self.n if n is None else n
        if not self.points:
            return draw(self.source, n, self.seed)[:, 0]
        slots = self._slots(n)
        x = draw(self.source, max(self.points[-1][0], int(slots.max(initial=0))) + 1, self.seed)[:, 0].copy()
        for slot, point in self.points:
            if point is not None:
                x[slot] = point
        return x[slots]

    def sample_code(self) -> str:
        """Python that sets `x` to this sample."""
        drawn = f"es.draw({self.source_code()}, {{}}, seed={self.seed})[:, 0]"
        if not self.points:
            return "x = " + drawn.format(self.n)
        if self.n <= MOST_POINTS:
            return f"x = np.array([{', '.join(map(spelled, self.sample()))}])"
        gone = [slot for slot, point in self.points if point is None]
        placed = {slot: point for slot, point in self.points if point is not None}
        return (
            f"x = {drawn.format(max(self.n + len(gone), self.points[-1][0] + 1))}.copy()\n"
            f"x[{list(placed)}] = {list(placed.values())}\n"
            f"x = np.delete(x, {gone})[:{self.n}]"
        )

    def read(self, texts: Mapping[str, str]) -> tuple[Self, list[str]]:
        settings, notices = super().read(texts)
        was_typed = settings.points is not self.points and "n" not in texts
        if was_typed and settings._list_length:
            return settings.near(n=settings._list_length), notices
        return settings, notices

    def boxes(self) -> dict[str, str]:
        if self.n > MOST_POINTS:
            return {}
        own = {point for _, point in self.points}
        x = self.sample(max(self.n, self._list_length)).tolist()
        return {"points": "  ".join(spelled(point if point in own else round(point, 2)) for point in x)}

    def dragged(self, handle: str, x: float, y: float) -> Self:
        if (index := self._index_of(handle)) is None:
            return super().dragged(handle, x, y)
        return self._edited(index, x)

    def clicked(self, x: float, y: float) -> Self:
        return self._edited(self.n, x).near(n=self.n + 1) if self.n < MOST_POINTS else self

    def removed(self, handle: str) -> Self:
        index, fewer = self._index_of(handle), self.near(n=self.n - 1)
        return self if index is None or fewer.n == self.n else fewer._edited(index, None)

    def resampled(self, seed: int) -> Self:
        return self.near(seed=seed, points=())

    @property
    def _list_length(self) -> int:
        """How many points were typed, or 0 if the edits are not one plain list."""
        is_list = all(slot == index and point is not None for index, (slot, point) in enumerate(self.points))
        return len(self.points) if is_list else 0

    def _index_of(self, handle: str) -> int | None:
        names = [f"{_POINT}{index}" for index in range(min(self.n, MOST_POINTS))]
        return names.index(handle) if handle in names else None

    def _slots(self, n: int) -> NDArray[np.intp]:
        """Which draws make up the first n points."""
        gone = [slot for slot, point in self.points if point is None]
        draws = np.arange(n + len(gone))
        return (np.setdiff1d(draws, gone, assume_unique=True) if gone else draws)[:n]

    def _edited(self, index: int, x: float | None) -> Self:
        point = None if x is None else round(min(max(x, -FARTHEST), FARTHEST), 2)
        edits = dict(self.points) | {int(self._slots(index + 1)[index]): point}
        return self.read({"n": str(self.n), "points": self.controls()["points"].spell(sorted(edits.items()))})[0]


def draw_sample(panel: Panel, x: NDArray[np.float64], y: float = 0.0) -> None:
    """Draw the sample along a line. While a link can hold them, its points can be dragged, added and removed."""
    shown = x[:MOST_DRAWN]
    few = len(x) <= MOST_POINTS
    panel.points(shown, np.full(len(shown), y), DATA, size=9 if few else 5, opacity=0.85 if few else 0.35)
    if few:
        panel.takes_clicks = True
        panel.handles += [
            Handle(f"{_POINT}{index}", f"Point {index + 1}", point, y, DATA, moves="x", removable=True)
            for index, point in enumerate(x.tolist())
        ]
