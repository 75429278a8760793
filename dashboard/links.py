"""Links: the whole experiment, to and from the parameters in the address bar."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Annotated, Any

from dashboard.controls import Group, Names, Slider, Switch
from dashboard.lab import Lab
from dashboard.notation import quoted
from dashboard.settings import Settings
from dashboard.view import View


class Mode(Settings):
    """How a lab is shown. These parameters are the same in every lab, and a link names only those in use."""

    step: Annotated[int, Slider("Guided step", Group.DATA, 0, 9, 1, whole=True, help="The guided step on show.")] = 0
    answer: Annotated[bool, Switch("Answer", Group.DATA, help="Whether that step's answer is revealed.")] = False
    hide_truth: Annotated[bool, Switch("Hide the truth", Group.DATA, help="Hides what gives the truth away.")] = False
    present: Annotated[bool, Switch("Present", Group.DATA, help="Large type, thick lines and no menu.")] = False
    lock: Annotated[tuple[str, ...], Names("Locked", Group.DATA, help="Controls that show but can't change.")] = ()
    hide: Annotated[tuple[str, ...], Names("Hidden", Group.DATA, help="Controls that don't show.")] = ()


_PLAIN_MODE = Mode().texts()


@dataclass(frozen=True)
class Experiment:
    view: View[Any]
    settings: Settings
    mode: Mode

    def link(self) -> dict[str, str]:
        """Every setting by name, so that a later change of defaults can't alter it."""
        mode = {name: text for name, text in self.mode.texts().items() if text != _PLAIN_MODE[name]}
        return {"view": self.view.name, **self.settings.texts(), **mode}

    def changed_to(self, settings: Settings) -> "Experiment":
        """The experiment with new settings, apart from those that the link locks or hides."""
        kept = {*self.mode.lock, *self.mode.hide} & settings.controls().keys()
        return replace(self, settings=settings.model_copy(update={name: getattr(self.settings, name) for name in kept}))


def guided(lab: Lab, mode: Mode) -> Experiment:
    """The experiment that the mode's guided step sets up."""
    step = lab.steps[mode.step - 1]
    settings = step.after if mode.answer else step.before
    return Experiment(lab.view_of(settings), settings, mode.near(hide_truth=step.hide_truth and not mode.answer))


def open_link(lab: Lab, link: Mapping[str, str]) -> tuple[Experiment, list[str]]:
    """The experiment that a link holds, and a notice for each part of it that could not be used."""
    mode, notices = Mode().read(link)
    if mode.step > len(lab.steps):
        notices.append(f"Guided step (step) was left out: this lab has {len(lab.steps)}, not {mode.step}.")
        mode = mode.near(step=0)
    views = {view.name: view for view in lab.views}
    view = views.get(link.get("view", ""))
    if view is None and "view" in link:
        notices.append(f"The view (view) was not changed: {quoted(link['view'])} is not one of {', '.join(views)}.")
    start = guided(lab, mode) if mode.step else Experiment(lab.views[0], lab.views[0].defaults, mode)
    if view:
        # A link that names its view says for itself whether the truth is hidden.
        start = Experiment(view, start.settings if view is start.view else view.defaults, mode)
    settings, faults = start.settings.read(link)
    return replace(start, settings=settings), notices + faults
