"""Points that a user typed, moved or removed, kept as edits to a drawn sample so that a link can hold them."""

import re
from dataclasses import dataclass

from dashboard.controls import Control
from dashboard.notation import parse_number, quoted, spelled

MOST_POINTS = 100
FARTHEST = 10_000
_MOST_SLOTS = 1000
_LONGEST_TEXT = 5000

# Each edit is a draw's index and its new value, or None where the draw was removed. Sorted by index.
Edits = tuple[tuple[int, float | None], ...]


@dataclass(frozen=True, eq=False)
class Points(Control):
    """A box of numbers. A link spells them `2.1,3.4,5`; `3:0.5` moves the third draw, and `7:x` removes the seventh."""

    def parse(self, text: str) -> Edits:
        if len(text) > _LONGEST_TEXT:
            raise ValueError(f"{quoted(text)} is too long for {MOST_POINTS} points")
        edits: dict[int, float | None] = {}
        slot = -1
        for entry in _entries(text):
            position, _, number = entry.rpartition(":")
            slot = int(position) - 1 if re.fullmatch(r"[0-9]{1,4}", position) else -1 if position else slot + 1
            if not 0 <= slot < _MOST_SLOTS:
                raise ValueError(f"{quoted(entry)} names no point")
            value = edits[slot] = None if number == "x" and position else parse_number(number)
            if value is not None and abs(value) > FARTHEST:
                raise ValueError(f"{quoted(number)} is not between −{FARTHEST} and {FARTHEST}")
        if (count := sum(value is not None for value in edits.values())) > MOST_POINTS:
            raise ValueError(f"there are {count} points, and the limit is {MOST_POINTS}")
        return tuple(sorted(edits.items()))

    def allowed(self) -> str:
        return f"up to {MOST_POINTS} numbers from −{FARTHEST} to {FARTHEST}"

    def spell(self, value: Edits) -> str:
        entries, previous = [], -1
        for slot, point in value:
            position = "" if slot == previous + 1 and point is not None else f"{slot + 1}:"
            entries.append(position + ("x" if point is None else spelled(point)))
            previous = slot
        return ",".join(entries)


def _entries(text: str) -> list[str]:
    """Split a list. Commas are decimal only where spaces or semicolons already part the numbers: `1,5 2,5`."""
    text = text.strip().strip("[](){}")
    spaced = [entry for entry in re.split(r",?(?:[\s;]+|$)", text) if entry]
    if len(spaced) > 1 and "." not in text and all(entry.count(",") <= 1 for entry in spaced):
        return spaced
    return [entry for entry in re.split(r"[,;\s]+", text) if entry]
