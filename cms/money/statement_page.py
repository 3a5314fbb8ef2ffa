"""A statement's lines in the order in which staff work through them, with reasons in words."""

from collections import Counter
from itertools import groupby
from typing import Any

from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _

from booking.models import Reservation, Statement
from booking.payments.bank_lines import Effect
from booking.statements.clues import Clue
from booking.statements.matching import Item, Plan, Suggestion, Verdict
from cms.money.templatetags.money_panel import as_money
from festivals.prices import ZERO

ON_A_PAGE = 250

_LEFT = "left"
_SECTIONS = {
    Verdict.SURE: _("Sure: the reference and the sum agree"),
    Verdict.LIKELY: _("Likely: the reference points to one booking"),
    Verdict.POSSIBLE: _("Possible: pick the booking, if it is one"),
    Verdict.UNMATCHED: _("No booking found"),
    _LEFT: _("Left unmatched in an earlier statement"),
}
_REASONS = {
    Clue.NAMED: _("the reference you typed"),
    Clue.REFERENCE: _("its reference"),
    Clue.NEARLY: _("nearly its reference"),
    Clue.RESEMBLES: _("a word like its reference"),
    Clue.PHONE: _("their phone"),
    Clue.NAME: _("their name"),
    Clue.PART_OF_NAME: _("part of their name"),
    Clue.SUM: _("the sum"),
    Clue.RECEIPT: _("a receipt sent about then"),
    Clue.BOOKED: _("booked just before"),
}
_EFFECTS = {
    Effect.PAYS: _("A part payment: %(sum)s would still be due."),
    Effect.REVIVES: _("The hold has ended. This brings it back, or is refunded if it is sold."),
    Effect.EXCEEDS: _(
        "%(sum)s more than is due. It goes toward the bill; any more than that is refunded."
    ),
    Effect.RETURNS: _("This booking takes no more money, so it would be listed to be refunded."),
    Effect.KNOWN: _("This is the payment already recorded. It is counted once."),
}


def sections(
    statement: Statement, plan: Plan, bookings: QuerySet[Reservation], number: str | None
) -> dict[str, Any]:
    order = list(_SECTIONS)
    waiting = (item for item in plan.items if item.verdict != Verdict.RECORDED)
    items = sorted(waiting, key=lambda item: order.index(_section(item)))
    page, counts = Paginator(items, ON_A_PAGE).get_page(number), Counter(map(_section, items))
    whose = {each.match.reservation_id for item in page for each in item.suggestions}
    parties = bookings.defer("kept_terms").in_bulk(whose)
    shown = {
        name: [_line(statement, item, parties) for item in group]
        for name, group in groupby(page, key=_section)
    }
    return {
        "page": page,
        "sections": [
            (name, _SECTIONS[name], counts[name], lines, _needs_a_look(name, lines))
            for name, lines in shown.items()
        ],
        "sure": counts[Verdict.SURE],
        "sure_sum": sum((x.credit.amount for x in plan.having(Verdict.SURE)), ZERO),
        "to_pick": counts[Verdict.LIKELY] + counts[Verdict.POSSIBLE],
        "unmatched": counts[Verdict.UNMATCHED] + counts[_LEFT],
        "recorded": len(plan.items) - len(items),
    }


def _section(item: Item) -> str:
    return _LEFT if item.left_before else item.verdict


def _needs_a_look(section: str, lines: list[dict[str, Any]]) -> bool:
    """A fold must not hide a choice to make, the answer to what was typed, or a refusal."""
    asks = section in (Verdict.LIKELY, Verdict.POSSIBLE)
    return asks or any(line["typed"] or line["refused"] for line in lines)


def _line(statement: Statement, item: Item, parties: dict[int, Reservation]) -> dict[str, Any]:
    key = item.credit.key
    options = [
        {
            "place": n,
            "party": parties[each.match.reservation_id],
            "reasons": [_REASONS[clue] for clue in each.clues],
            "effect": _effect(item, each),
            "named": Clue.NAMED in each.clues,
        }
        for n, each in enumerate(item.suggestions)
        if each.match.reservation_id in parties
    ]
    named = [each["place"] for each in options if each["named"]]
    just_named = len(named) == 1 and key not in statement.ticked
    return {
        "credit": item.credit,
        "options": options,
        "picked": named[0] if just_named else item.picked(statement.ticked),
        "typed": statement.named.get(key, ""),
        "unknown": key in statement.named and not named,
        "refused": statement.reading["refused"].get(key, ""),
    }


def _effect(item: Item, suggestion: Suggestion) -> str:
    effect, gap = suggestion.match.effect, abs(suggestion.lacks - item.credit.amount)
    return "" if effect == Effect.PAYS and not gap else _EFFECTS[effect] % {"sum": as_money(gap)}
