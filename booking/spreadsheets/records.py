"""A festival's reservations as the rows of a book."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

from booking.models import Event, Extra, Reservation, Table
from booking.models.reservation import SET_KEY, STATUS_TEXT
from booking.ordering.quotes import LineKind
from booking.ordering.tables import spread
from booking.payments.account import Account, accounts_of
from booking.payments.ledger import Balance
from festivals.catalog import Catalog

_AT_A_TIME = 2000


@dataclass(frozen=True)
class Record:
    reservation: Reservation
    tables: Sequence[tuple[str | None, int, str]]  # set, guests and seating
    extras: list[Extra]
    account: Account
    override: str

    @property
    def money(self) -> Balance:
        return self.account.balance

    def cells(self, catalog: Catalog) -> dict[str, Any]:
        """By the columns of `columns.COLUMNS` and `columns.FOR_READERS`."""
        reservation, account = self.reservation, self.account
        when = catalog.times[reservation.day_sitting_id]
        add_ons: dict[str, int] = defaultdict(int)
        for extra in self.extras:
            if extra.add_on_id:
                add_ons[extra.key] += extra.quantity
        lines = (
            f"{f'{each.name} {each.name_zh}'.strip()} = {each.price * each.quantity} {each.basis}"
            for each in self.extras
            if not each.add_on_id and each.kind != LineKind.DELIVERY
        )
        ordered = "; ".join(f"{key} × {n}" for key, n in add_ons.items())
        return {
            "reference": reservation.reference,
            "status": STATUS_TEXT[reservation.current_status].for_staff(),
            "date": when.day.date,
            "sitting": when.sitting.key,
            "starts": f"{when.starts_at:%H:%M}",
            "name": reservation.name,
            "phone": reservation.phone,
            "email": reservation.email,
            **self._party(),
            "add_ons": ordered if self.tables else "",
            "items": "" if self.tables else ordered,
            "deliver_to": reservation.deliver_to,
            "lines": "\n".join(lines),
            "dietary": "; ".join(reservation.dietary),
            "children": reservation.children or None,
            "infants": reservation.infants or None,
            "baby_chairs": reservation.baby_chairs or None,
            "wheelchair": "yes" if reservation.wheelchair else "",
            "notes": reservation.notes,
            "total": reservation.total,
            "paid": account.paid,
            "refunded": account.refunded or None,
            "disputed": account.disputed + account.charged_back or None,
            "owed": account.owed or None,
            "forfeited": account.forfeited or None,
            "override": self.override,
            "channel": reservation.channel,
            "booked": f"{reservation.created_at.astimezone(catalog.outlet.zone):%Y-%m-%d %H:%M}",
        }

    def _party(self) -> dict[str, Any]:
        if not self.tables:
            return dict.fromkeys(("guests", "set", "seating", "tables", "plan"))
        sets, guests, seatings = zip(*self.tables, strict=True)
        alike = len(set(sets)) == len(set(seatings)) == 1
        even = list(guests) == spread(sum(guests), len(guests))
        plan = (f"{set_id or '?'} × {n} {seating}" for set_id, n, seating in self.tables)
        return {
            "guests": sum(guests),
            "set": sets[0] if len(set(sets)) == 1 else None,
            "seating": seatings[0],
            "tables": len(guests),
            "plan": "" if alike and even else "; ".join(plan),
        }


def records(catalog: Catalog) -> Iterator[Record]:
    """In the order of their sittings, a few thousand to each round of queries."""
    order = {pk: n for n, pk in enumerate(catalog.times)}
    everyone = Reservation.objects.filter(festival=catalog.festival).values_list(
        "day_sitting", "pk"
    )
    ids = (pk for _sitting, pk in sorted(everyone, key=lambda row: (order[row[0]], row[1])))
    while batch := list(islice(ids, _AT_A_TIME)):
        reservations = Reservation.objects.defer("kept_terms").in_bulk(batch)
        accounts = accounts_of(reservations.values())
        tables, extras = defaultdict(list), defaultdict(list)
        for pk, set_id, guests, slot in Table.objects.filter(reservation__in=batch).values_list(
            "reservation", SET_KEY, "guests", "slot"
        ):
            tables[pk].append((set_id, guests, catalog.slots[slot].seating.key))
        for extra in Extra.objects.filter(reservation__in=batch):
            extras[extra.reservation_id].append(extra)
        overridden = Event.objects.filter(reservation__in=batch).exclude(override="")
        reasons = dict(overridden.values_list("reservation", "override"))
        for pk in batch:
            yield Record(
                reservations[pk], tables[pk], extras[pk], accounts[pk], reasons.get(pk, "")
            )
