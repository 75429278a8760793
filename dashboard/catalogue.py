"""Finds the labs, so that a new page joins the menu, the tests and the benchmarks by being there."""

import runpy
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from dashboard.lab import Lab


@cache
def labs_in(pages: Path) -> Mapping[str, Lab]:
    """Each page's `LAB`, by its address, in teaching order."""
    labs = {page.stem: runpy.run_path(str(page))["LAB"] for page in pages.glob("*.py")}
    return dict(sorted(labs.items(), key=lambda item: item[1].number))
