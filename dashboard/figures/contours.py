"""Level curves of a function on the plane, and a classifier's boundaries and regions.

Curves are traced here and not by Plotly, so that a frame carries a few hundred points and not a whole grid.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, cast

import numpy as np
from contourpy import contour_generator

from dashboard.figures.panel import Panel
from dashboard.figures.partition import IMPOSSIBLE, Partition
from dashboard.figures.shapes import joined
from dashboard.figures.ties import REACH, Places
from dashboard.palette import Concept, class_concept
from estimation import Array, Classifier, Gaussian


class Mesh:
    """A grid over a panel, reaching a little past its edges. `points` is (rows × columns, 2)."""

    def __init__(self, panel: Panel, columns: int = 72, rows: int = 54) -> None:
        self.x, self.y = np.meshgrid(panel.x.grid(columns, margin=0.02), panel.y.grid(rows, margin=0.02))
        self.points = np.column_stack([self.x.ravel(), self.y.ravel()])

    @classmethod
    def for_classifier(cls, panel: Panel, model: Classifier) -> "Mesh":
        """The cheapest mesh for this classifier's boundary. Between Gaussian classes, a few points fix it exactly."""
        return cls(panel, 4, 4) if all(isinstance(density, Gaussian) for density in model.densities) else cls(panel)

    def lines(self, values: Array, levels: Iterable[float]) -> Array:
        """The curves on which `values`, one for each point, meet the levels: (m, 2), with NaN after each curve."""
        tracer = contour_generator(self.x, self.y, values.reshape(self.x.shape))
        curves = [curve for level in levels for curve in cast("list[Array]", tracer.lines(level))]
        return joined([*curves, np.full((1, 2), np.nan)])


def class_leads(mesh: Mesh, log_proba: Callable[[Array], Array]) -> Array:
    """For each class and mesh point, by how much its log probability beats the best of the others: (c, points).

    A term that all classes share makes no difference, so `discriminants` will do, and is quicker.
    """
    scores = np.maximum(log_proba(mesh.points).T, IMPOSSIBLE, order="C")
    best, second = scores[0], np.full(scores.shape[1], -np.inf)
    for own in scores[1:]:
        best, second = np.maximum(best, own), np.maximum(second, np.minimum(best, own))
    return np.asarray(scores - np.where(scores == best, second, best))


def boundary(mesh: Mesh, leads: Array) -> Array:
    """A classifier's decision boundary from its `class_leads`. Each stretch is traced once, so dashes stay dashes.

    Stack the leads of several classifiers, as (classifiers, c, points), to get all their boundaries at once.
    """
    return _on_panel(mesh, (border.places for border in _partition(mesh, leads).borders))


def draw_boundary(panel: Panel, mesh: Mesh, leads: Array, concept: Concept, **style: Any) -> None:
    x, y = boundary(mesh, leads).T
    panel.curve(x, y, concept, **style)


def draw_regions(
    panel: Panel, mesh: Mesh, leads: Array, concepts: Sequence[Concept] | None = None, opacity: float = 0.1
) -> Array:
    """Tint the region of each class, and return the `boundary`, which is traced on the way."""
    partition = _partition(mesh, leads)
    for index, rings in enumerate(partition.outlines()):
        x, y = _on_panel(mesh, rings).T
        panel.polygon(x, y, concepts[index] if concepts else class_concept(index), opacity=opacity)
    return _on_panel(mesh, (border.places for border in partition.borders))


def _partition(mesh: Mesh, leads: Array) -> Partition:
    return Partition(leads.reshape(-1, leads.shape[-2], *mesh.x.shape))


def _on_panel(mesh: Mesh, curves: Iterable[Places]) -> Array:
    """Curves in the mesh's own units, as the panel's (m, 2) coordinates with NaN between curves."""
    low, high = mesh.points[0], mesh.points[-1]
    places = joined(np.ascontiguousarray(curve).view(np.float64).reshape(-1, 2) for curve in curves)
    return np.asarray((low + high) / 2 + places * ((high - low) / (2 * REACH)))
