"""A lab: its views and its words."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from dashboard.figures import Figure
from dashboard.problem import Problem
from dashboard.settings import Settings
from dashboard.view import View

Numbers = Mapping[str, float]


@dataclass(frozen=True, kw_only=True)
class Step:
    """Set the controls to `before` and `ask` for a prediction; then move them to `after` and give the `answer`.

    `holds` states the answer as a claim about the two scenes' numbers, which the tests check.
    """

    before: Settings
    ask: str
    after: Settings
    answer: str
    holds: Callable[[Numbers, Numbers], bool]
    hide_truth: bool = False


@dataclass(frozen=True, kw_only=True)
class Lab:
    """`number` is its place in teaching order. `derivations` maps headings to Markdown.

    The home page shows the first view's opening figure. A lab with no views gives it a `picture` instead.
    """

    number: int
    title: str
    question: str
    views: Sequence[View[Any]] = ()
    steps: Sequence[Step] = ()
    exercises: Sequence[Callable[[int], Problem]] = ()
    derivations: Mapping[str, str] = field(default_factory=dict)
    picture: Callable[[], Figure] | None = None

    def view_of(self, settings: Settings) -> View[Any]:
        return next(view for view in self.views if type(view.defaults) is type(settings))
