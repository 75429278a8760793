"""Chooses which of a slider's stops to send before the thumb gets there."""

from dashboard.live.protocol import Motion

_KEY_PRESSES = 4
# The browser waits this long between requests, and then needs time to unpack a reply.
_SLACK_SECONDS = 0.15


def stops_ahead(motion: Motion, count: int, pictures_per_second: float, pause: float = 0) -> list[int]:
    """The stops that the browser lacks and will soon want, most urgent first.

    A fast thumb skips stops, and the browser shows the nearest frame that it has until the thumb rests. So stops are
    spaced to give the affordable number of pictures a second along the path that the thumb is about to take.
    """
    speed = abs(motion.velocity)
    if speed < 1:
        # At rest, the next move is a key press or the start of a drag, either way.
        spacing = max(1.0, count / pictures_per_second)
        distances = [*range(1, _KEY_PRESSES + 1), *(_KEY_PRESSES + spacing * step for step in range(1, 10))]
        offsets = [sign * distance for distance in distances for sign in (1, -1)]
    else:
        spacing = max(1.0, speed / pictures_per_second)
        arrival = speed * motion.round_trip * 0.75 if spacing > 1 else 1.0
        if pause:
            arrival = max(arrival, spacing)
        reach = max(8.0, speed * (2 * motion.round_trip + max(_SLACK_SECONDS, pause)))
        steps = min(count, int((reach - arrival) / spacing) + 1)
        offsets = [(arrival + spacing * step) * motion.velocity / speed for step in range(steps)]

    chosen: list[int] = []
    covered = {motion.at, *motion.have}
    for offset in offsets:
        stop = min(max(motion.at + round(offset), 0), count - 1)
        gap = 0 if (speed < 1 and abs(offset) <= _KEY_PRESSES) or stop in (0, count - 1) else int(spacing / 2 - 0.01)
        if covered.isdisjoint(range(stop - gap, stop + gap + 1)):
            chosen.append(stop)
            covered.add(stop)
    return chosen
