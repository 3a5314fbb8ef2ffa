"""Taking and freeing what is sold. Whoever writes holds `booking.stock.locking`'s lock."""

from collections import Counter
from collections.abc import Mapping, Sequence

from django.utils.timezone import now

from booking.actors import Actor
from booking.models import Claim, Reservation, Status
from booking.ordering.quotes import Quote
from booking.stock.availability import Level, add_ons_left, levels
from booking.stock.daily import DailyUse
from booking.stock.offers import Supply
from festivals.catalog import Catalog
from festivals.models import DaySitting
from festivals.refusals import Code, Refusal
from festivals.text import Text
from tenants.prepared import objects, rows


def claims_for(
    catalog: Catalog,
    quote: Quote,
    *,
    actor: Actor,
    replacing: Reservation | None = None,
    counted: Mapping[int, Level] | None = None,
    add_ons: Mapping[int, int] | None = None,
    daily: DailyUse | None = None,
) -> list[Claim]:
    """The unsaved claims that a quote needs, or SOLD_OUT. Without the lock, it is only a look."""
    when = catalog.times[quote.day_sitting_id]
    if counted is None:
        counted = levels(catalog, quote.slot_ids) if quote.tables else {}
    if daily is None:
        capped = when.is_window or quote.add_on_ids & catalog.daily_caps.keys()
        daily = DailyUse(catalog, [when.day.date] if capped else [])
    if add_ons is None:
        # A takeaway item is capped by the day alone.
        add_ons = add_ons_left(quote.add_on_ids) if quote.add_on_ids and quote.tables else {}
    # Read after the count, so that a claim which lapses in between is not freed twice.
    own = _live_claims(replacing) if replacing else []
    return [
        *_table_claims(catalog, quote, actor, counted, {c.slot_id: c for c in own}),
        *_add_on_claims(quote, when, add_ons, daily, {c.add_on_id: c for c in own}),
        *([_window_claim(when, daily, own)] if when.is_window else []),
        *_offer_claims(catalog, quote, replacing),
    ]


def save_claims(owners: Sequence[tuple[Reservation, Sequence[Claim]]]) -> None:
    for reservation, claims in owners:
        for claim in claims:
            claim.reservation = reservation
            claim.held = reservation.status == Status.HELD
            claim.until = reservation.lapses_at
    Claim.objects.bulk_create(claim for _, claims in owners for claim in claims)


def take(reservation: Reservation, quote: Quote, *, actor: Actor) -> None:
    """Make a reservation use just what the quote says, for as long as its status and hold say.

    This serves a change, a payment, a longer hold and a revival alike. Each is counted again,
    since a hold that looks alive here may have lapsed by another machine's clock.
    """
    claims = claims_for(reservation.catalog, quote, actor=actor, replacing=reservation)
    release(reservation)
    save_claims([(reservation, claims)])


def release(reservation: Reservation) -> set[int]:
    """Free all that it uses, and give the slots."""
    sql = "DELETE FROM booking_claim WHERE reservation_id = %s RETURNING slot_id"
    return {slot for (slot,) in rows(sql, [reservation.pk]) if slot}


def _live_claims(reservation: Reservation) -> list[Claim]:
    claims = objects(Claim, "reservation_id = %s", reservation.pk)
    return [claim for claim in claims if claim.until is None or claim.until > now()]


def _table_claims(
    catalog: Catalog,
    quote: Quote,
    actor: Actor,
    counted: Mapping[int, Level],
    own: Mapping[int | None, Claim],
) -> list[Claim]:
    claims = []
    for slot_id, wanted in Counter(table.slot_id for table in quote.tables).items():
        level, mine = counted.get(slot_id), own.get(slot_id) or Claim(quantity=0)
        if level is None:
            raise _sold_out(catalog, slot_id, 0)
        most = mine.quantity + level.left(staff=actor.staff)
        if level.sold_whole and mine.quantity and level.used == mine.quantity:
            most = level.tables
        if wanted > most or level.used > level.tables:
            raise _sold_out(catalog, slot_id, min(most, wanted - 1))
        quantity = most if level.sold_whole else wanted
        desk = mine.desk + (max(0, quantity - mine.quantity) if actor.staff else 0)
        claims.append(Claim(slot_id=slot_id, quantity=quantity, desk=min(desk, quantity)))
    return claims


def _add_on_claims(
    quote: Quote,
    when: DaySitting,
    left: Mapping[int, int],
    daily: DailyUse,
    own: Mapping[int | None, Claim],
) -> list[Claim]:
    claims, date = [], when.day.date
    for add_on_id in sorted(quote.add_on_ids):
        lines = [extra for extra in quote.extras if extra.add_on_id == add_on_id]
        wanted, mine = sum(extra.quantity for extra in lines), own.get(add_on_id)
        most, name = wanted, lines[0].title
        if add_on_id in left:
            most = min(most, left[add_on_id] + (mine.quantity if mine else 0))
        if (that_day := daily.portions_left(add_on_id, date)) is not None:
            that_day += mine.quantity if mine and mine.date == date else 0
            if that_day < most:
                most = that_day
                name = Text("{name} on {day}", "{day}的{name}").fill(name=name, day=when.day.title)
        if wanted > most:
            message = (
                Text("{name}: only {n} left.", "{name}只剩{n}份。")
                if most > 0
                else Text("{name} is sold out.", "{name}已售罄。")
            )
            field = "items" if when.is_window else "addOns"
            raise Refusal(Code.SOLD_OUT, message.fill(name=name, n=most), field=field)
        claims.append(Claim(add_on_id=add_on_id, date=date, quantity=wanted))
    return claims


def _window_claim(window: DaySitting, daily: DailyUse, own: Sequence[Claim]) -> Claim:
    if daily.orders_left(window) + sum(claim.window_id == window.pk for claim in own) < 1:
        message = Text(
            "The {time} window on {day} is full. Choose another.", "{day}{time}的时段已满，请另选。"
        ).fill(time=window.sitting.key, day=window.day.title)
        raise Refusal(Code.SOLD_OUT, message, field="window")
    return Claim(window_id=window.pk, date=window.day.date, quantity=1)


def _offer_claims(catalog: Catalog, quote: Quote, own: Reservation | None) -> list[Claim]:
    if quote.offer is None:
        return []
    if why := Supply(catalog, own).used_up(quote.offer):
        raise Refusal(Code.OFFER_NOT_VALID, why, field="code" if quote.offer.code else "offerId")
    return [Claim(offer_id=quote.offer_id, quantity=1)]


def _sold_out(catalog: Catalog, slot_id: int, left: int) -> Refusal:
    message = (
        Text(
            "{seating} has too few tables at this sitting: {n} left.", "{seating}此时段只剩{n}桌。"
        )
        if left
        else Text("{seating} is full at this sitting.", "{seating}此时段已满。")
    )
    seating = catalog.slots[slot_id].seating
    return Refusal(Code.SOLD_OUT, message.fill(seating=seating.title, n=left), field="sitting")
