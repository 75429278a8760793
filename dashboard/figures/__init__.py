"""Typed helpers that build Plotly figures as plain dicts.

Everything drawn is a scatter trace, in the few styles that `Panel` offers. The browser paints those on a canvas over
Plotly's axes, which is several times faster than having Plotly redraw them.
"""

from dashboard.figures.axis import Axis
from dashboard.figures.figure import Figure
from dashboard.figures.panel import Handle, Panel

__all__ = ["Axis", "Figure", "Handle", "Panel"]
