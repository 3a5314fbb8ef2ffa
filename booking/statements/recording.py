"""Entering many matches. Each stands alone, so one that is refused stops no other."""

import datetime as dt
from collections.abc import Callable, Sequence

from booking.actions.match_line import Credit, Match, match_line
from booking.actors import Actor
from festivals.refusals import Refusal


def record_matches(
    picked: Sequence[tuple[Credit, Match]],
    *,
    seen_at: dt.datetime,
    actor: Actor,
    progress: Callable[[float], object] = lambda _share: None,
) -> dict[str, Refusal]:
    """Those that were refused, by their line's key."""
    refused = {}
    for n, (credit, match) in enumerate(picked):
        try:
            match_line(credit, match, seen_at=seen_at, actor=actor)
        except Refusal as refusal:
            refused[credit.key] = refusal
        progress(n / len(picked))
    return refused
