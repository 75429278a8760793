"""Turns what the user did into the next experiment."""

import secrets
from dataclasses import replace

from dashboard.lab import Lab
from dashboard.links import Experiment, guided, open_link
from dashboard.live import protocol


def apply(action: protocol.Action | None, experiment: Experiment, lab: Lab) -> tuple[Experiment, list[str]]:
    """The next experiment, and notices of whatever was refused."""
    settings, view = experiment.settings, experiment.view
    match action:
        case protocol.Open(link=link, carried=carried):
            opened, notices = open_link(lab, link)
            controls = opened.settings.controls()
            shared = {name: text for name, text in carried.items() if name in controls and controls[name].shared}
            return opened.changed_to(opened.settings.read(shared)[0]), notices
        case protocol.Edit(texts=texts):
            edited, notices = settings.read(texts)
            mode, faults = experiment.mode.read(texts)
            mode = mode.near(step=min(mode.step, len(lab.steps)))
            return replace(experiment.changed_to(edited), mode=mode), notices + faults
        case protocol.Guide(step=step, answer=answer) if step <= len(lab.steps):
            return guided(lab, experiment.mode.near(step=step, answer=answer)), []
        case protocol.Drag(handle=handle, x=x, y=y):
            settings = settings.dragged(handle, x, y)
        case protocol.Click(x=x, y=y):
            settings = settings.clicked(x, y)
        case protocol.Remove(handle=handle):
            settings = settings.removed(handle)
        case protocol.Preset(name=name):
            settings = view.presets.get(name, view.defaults)
        case protocol.Resample():
            # Drawn at random, so that students who start from one link get different exercises.
            settings = settings.resampled(2 + secrets.randbelow(99_998))
    return experiment.changed_to(settings), []
