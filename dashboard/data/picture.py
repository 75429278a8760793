"""The lab's picture on the home page, which needs no table to be read."""

from dashboard.data.examples import simulated_dataset
from dashboard.data.plots.classes import Projection, ellipses_figure
from dashboard.figures import Figure


def picture() -> Figure:
    return ellipses_figure(Projection(simulated_dataset(), (0, 1)))[0]
