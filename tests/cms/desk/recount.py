"""The running totals beside the same figures counted in Python, from the rows themselves."""

from collections import Counter

from booking.desk.totals import festival_totals, sales_at
from booking.models import LedgerEntry, Reservation


def _entered(counts, key, *figures):
    counts.update({(*key, n): figure for n, figure in enumerate(figures) if figure})


def kept(catalog):
    counts, whole = Counter(), festival_totals(catalog)
    for kind in ("bookings", "money"):
        for key, detail, *figures in whole[kind]:
            _entered(counts, (kind, key, detail), *figures)
    for kind, sales in sales_at(catalog, catalog.day_sittings).items():
        for key, detail, *columns in sales:
            for sitting, *figures in zip(*columns, strict=True):
                _entered(counts, (kind, key, detail, sitting), *figures)
    return counts


def recounted(catalog):
    counts = Counter()
    parties = Reservation.objects.standing().filter(festival=catalog.festival)
    for party in parties.prefetch_related("tables", "extras"):
        sitting, held = party.day_sitting_id, party.status == "held"
        key = ("bookings", party.channel, party.made_on.isoformat())
        _entered(counts, key, 1, party.table_count, party.party_size, party.total)
        for table in party.tables.all():
            _entered(counts, ("sets", str(table.sold_id or ""), "", sitting), 1, table.guests, held)
        for extra in party.extras.all():
            if extra.add_on_id:
                key = ("addOns", extra.name, extra.name_zh, sitting)
                _entered(counts, key, extra.quantity, 0, extra.quantity * held)
    for entry in LedgerEntry.objects.filter(reservation__festival=catalog.festival):
        _entered(counts, ("money", entry.method, entry.kind), 1, 0, 0, entry.amount)
    return counts
