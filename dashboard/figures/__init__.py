"""Typed helpers that build Plotly figures as plain dicts.

Everything drawn is a scatter trace. While only traces change, Plotly can redraw them without laying out the axes
again, which is several times faster.
"""

from dashboard.figures.axis import Axis
from dashboard.figures.figure import Figure
from dashboard.figures.panel import Handle, Panel

__all__ = ["Axis", "Figure", "Handle", "Panel"]
