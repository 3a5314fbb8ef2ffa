"""What the restaurant's other outlets could do for an order. Nothing is held."""

from dataclasses import dataclass

from booking.actions.reserve import propose_booking
from booking.actors import Actor
from booking.ordering.orders import Order
from booking.ordering.pricing import require_in_time, require_selling
from booking.ordering.quotes import Quote
from booking.stock.availability import levels
from festivals.catalog import Catalog
from festivals.models import DaySitting
from festivals.refusals import Code, Refusal
from festivals.sisters import sisters_of


@dataclass(frozen=True)
class Opening:
    catalog: Catalog
    when: DaySitting
    tables_left: int
    quote: Quote | None  # none if it has tables, but not this set or seating


def nearest_time(catalog: Catalog, like: DaySitting) -> DaySitting | None:
    """That day's sitting or window of the same name or, failing that, the nearest open one."""
    that_day = (catalog.windows_on if like.is_window else catalog.sittings_on)(like.day.date)
    return min(
        (each for each in that_day.values() if not each.closed),
        key=lambda each: (
            each.sitting.key != like.sitting.key,
            abs(each.starts_at - like.starts_at),
        ),
        default=None,
    )


def openings(catalog: Catalog, order: Order, *, actor: Actor) -> list[Opening]:
    """At each sister outlet that has room on the same day."""
    wanted = catalog.sittings_on(order.date).get(order.sitting)
    found = []
    for sister in sisters_of(catalog) if wanted else ():
        when = wanted and nearest_time(sister, wanted)
        if when and (actor.staff or sister.festival.published):
            found.append(_opening(sister, when, order, actor))
    return [each for each in found if each]


def _opening(sister: Catalog, when: DaySitting, order: Order, actor: Actor) -> Opening | None:
    counted = levels(sister, [slot.pk for slot in sister.slots_of(when).values()])
    left = sum(level.left(staff=actor.staff) for level in counted.values())
    if not left:
        return None
    there = order.model_copy(update={"sitting": when.sitting.key, "code": "", "offer_id": ""})
    try:
        require_selling(sister, actor)
        if not actor.staff:
            require_in_time(sister, sister.terms_at(when), when.starts_at)
    except Refusal:
        return None
    try:
        quote = propose_booking(sister, there, actor=actor, counted=counted).quote
    except Refusal as refusal:
        return None if refusal.code == Code.SOLD_OUT else Opening(sister, when, left, None)
    return Opening(sister, when, left, quote)
