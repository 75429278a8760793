"""A numeric exercise, and the marking of an answer to it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from dashboard.notation import counted, parse_number


@dataclass(frozen=True, kw_only=True)
class Problem:
    """`question` and `solution` are Markdown. `slips` maps advice to the answer that the usual slip gives.

    An answer is right if it is within half a unit of the last of the `decimals` asked for, with a little room for
    rounding along the way.
    """

    question: str
    answer: float
    solution: str
    slips: Mapping[str, float] = field(default_factory=dict)
    decimals: int = 2

    def mark(self, text: str) -> tuple[bool, str]:
        """Whether a typed answer is right, and what to tell the student."""
        try:
            # No answer here runs to thousands, so a comma is always decimal.
            given = parse_number(text.replace(",", "."))
        except ValueError as fault:
            return False, f"{fault}. Type a decimal or a fraction, such as 2.5 or 5/2."
        tolerance = 0.6 * 10.0**-self.decimals
        if abs(given - self.answer) <= tolerance:
            return True, "Right."
        for advice, slip in self.slips.items():
            if abs(given - slip) <= tolerance:
                return False, f"Not quite. {advice}"
        if self.decimals and abs(given - self.answer) <= 10 * tolerance:
            return False, f"Close. Keep more digits as you work, and give {counted(self.decimals, 'decimal')}."
        return False, "Not quite. Try again, or open the worked solution."
