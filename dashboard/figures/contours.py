"""Level curves of a function on the plane, and with them a classifier's boundaries and regions.

Curves are traced here and not by Plotly, so that a frame carries a few hundred points and not a whole grid.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, cast

import numpy as np
from contourpy import ContourGenerator, contour_generator

from dashboard.figures.panel import Panel
from dashboard.palette import Concept, class_concept
from estimation import Array

_GAP = np.full((1, 2), np.nan)
# A class that can't occur has a log probability of −∞, which can't be interpolated.
_IMPOSSIBLE = -1e30


class Mesh:
    """A grid over a panel, reaching a little past its edges. `points` is (rows × columns, 2)."""

    def __init__(self, panel: Panel, columns: int = 72, rows: int = 54) -> None:
        self.x, self.y = np.meshgrid(panel.x.grid(columns, margin=0.02), panel.y.grid(rows, margin=0.02))
        self.points = np.column_stack([self.x.ravel(), self.y.ravel()])

    def lines(self, values: Array, levels: Iterable[float]) -> Array:
        """The curves on which `values`, one for each point, meet the levels: (m, 2), with NaN between curves."""
        tracer = self._tracer(values)
        return _joined(curve for level in levels for curve in cast("list[Array]", tracer.lines(level)))

    def above(self, values: Array, level: float) -> Array:
        """The outline of the area where `values` exceed the level. Holes run the other way round."""
        outlines, offsets = cast("tuple[list[Array], list[Any]]", self._tracer(values).filled(level, np.inf))
        rings = (ring for points, at in zip(outlines, offsets, strict=True) for ring in np.split(points, at[1:-1]))
        return _joined(map(_without_straight_runs, rings))

    def _tracer(self, values: Array) -> ContourGenerator:
        return contour_generator(self.x, self.y, values.reshape(self.x.shape))


def class_leads(mesh: Mesh, log_proba: Callable[[Array], Array]) -> Array:
    """For each class and mesh point, by how much its log probability beats the best of the others: (c, points)."""
    scores = np.maximum(log_proba(mesh.points).T, _IMPOSSIBLE, order="C")
    return np.array([own - np.delete(scores, index, axis=0).max(axis=0) for index, own in enumerate(scores)])


def boundary(mesh: Mesh, leads: Array) -> Array:
    """A classifier's decision boundary from its `class_leads`. Each stretch is traced once, so dashes stay dashes."""
    curves = [mesh.lines(leads[0], [0.0])]
    for index in range(1, len(leads) - 1):
        # This class's border with the classes after it is the part of its outline that no earlier class shares.
        outline = mesh.lines(leads[index], [0.0])
        is_drawn = _nearest(mesh, leads[:index].max(axis=0) - leads[index + 1 :].max(axis=0), outline) > 0
        outline[is_drawn & np.roll(is_drawn, 1) & np.roll(is_drawn, -1)] = np.nan
        curves.append(outline)
    return _joined(curves)


def draw_boundary(panel: Panel, mesh: Mesh, leads: Array, concept: Concept, **style: Any) -> None:
    x, y = boundary(mesh, leads).T
    panel.curve(x, y, concept, **style)


def draw_regions(
    panel: Panel, mesh: Mesh, leads: Array, concepts: Sequence[Concept] | None = None, opacity: float = 0.1
) -> None:
    """Tint the region of each class."""
    for index, lead in enumerate(leads):
        concept = concepts[index] if concepts else class_concept(index)
        x, y = mesh.above(lead, 0.0).T
        panel.polygon(x, y, concept, opacity=opacity)


def _nearest(mesh: Mesh, values: Array, places: Array) -> Array:
    columns = np.minimum(np.searchsorted(mesh.x[0], places[:, 0]), mesh.x.shape[1] - 1)
    rows = np.minimum(np.searchsorted(mesh.y[:, 0], places[:, 1]), mesh.x.shape[0] - 1)
    return np.asarray(values.reshape(mesh.x.shape)[rows, columns])


def _joined(curves: Iterable[Array]) -> Array:
    return np.concatenate([*(part for curve in curves for part in (curve, _GAP)), _GAP])


def _without_straight_runs(ring: Array) -> Array:
    """Drop the many points that an outline has along the mesh's own edges."""
    is_needed = np.ones(len(ring), dtype=bool)
    is_needed[1:-1] = ~((ring[:-2] == ring[1:-1]) & (ring[2:] == ring[1:-1])).any(axis=1)
    return ring[is_needed]
