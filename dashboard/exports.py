"""What a user can take away from an experiment: its sample, its script and its QR code."""

import ast
import csv
import io
import textwrap

import segno

from dashboard.links import Experiment
from dashboard.scene import Scene


def sample_csv(scene: Scene) -> str:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(scene.sample)
    writer.writerows(zip(*(column.tolist() for column in scene.sample.values()), strict=True))
    return text.getvalue()


def python_script(experiment: Experiment, scene: Scene) -> str:
    """The view's script, with its imports, printing each of the scene's numbers that it works out."""
    body = "\n".join(line.strip(" ") if line.isspace() else line for line in _lines(experiment))
    names = [node for node in ast.walk(ast.parse(body)) if isinstance(node, ast.Name)]
    assigned = {name.id for name in names if isinstance(name.ctx, ast.Store)}
    imports = "import numpy as np\n\n" if any(name.id == "np" for name in names) else ""
    prints = "".join(f'print("{name}:", {name})\n' for name in scene.numbers if name in assigned)
    return f"{imports}import estimation as es\n\n{body}\n\n{prints}"


def _lines(experiment: Experiment) -> list[str]:
    """The script's lines without the indentation of the source they were written in.

    A fragment spliced into that source starts its later lines at the margin, so `textwrap.dedent` won't do.
    """
    lines = experiment.view.script(experiment.settings).strip("\n").rstrip().splitlines()
    margin = lines[0].removesuffix(textwrap.dedent(lines[0]))
    return [line.removeprefix(margin) for line in lines]


def qr_code(address: str) -> str | None:
    """An image's data URI, or None if the address is too long for a QR code."""
    try:
        # Choosing the best of eight masks is most of the cost, and any mask scans.
        code = segno.make_qr(address, error="l", mask=2)
    except segno.DataOverflowError:
        return None
    return str(code.svg_data_uri(light="#fff", border=3, omitsize=True))
