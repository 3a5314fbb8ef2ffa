"""A long statement against a crowded festival, in which nobody has paid."""

import json
import random
import time
from decimal import Decimal
from itertools import product

from booking.guests.references import unused_references
from booking.models import Reservation
from tests.benchmarks.filling import add_reservations, inside, long_festival
from tests.booking.statements.banks import Line, statement

BOOKINGS, LINES = 4_000, 5_000
_SURNAMES = "TAN LIM LEE WONG NG CHONG ONG GOH TEO CHAN YAP LOW CHUA KOH HO LAU".split()  # noqa: SIM905
_GIVEN = "MEI LING WEI JIE SIEW LAN KOK WAI JIA HUI BOON HOCK SOO YIN CHEE KEONG".split()  # noqa: SIM905


def unpaid_and_their_statement(catalog):
    """Of every eight bookings, six quote their reference, one cuts it short and one omits it."""
    add_reservations(catalog, BOOKINGS, paid=False)
    bookings, chance = list(Reservation.objects.filter(festival=catalog.festival)), random.Random(1)
    names, lines = map(" ".join, product(_SURNAMES, _GIVEN, _GIVEN)), []
    references = unused_references(catalog, BOOKINGS)
    for n, (each, reference, name) in enumerate(zip(bookings, references, names, strict=False)):
        each.reference, each.name, each.status = reference, name, "confirmed"
        words = {0: reference[:-1], 1: "DINNER"}.get(n % 8, reference)
        lines.append(Line(each.deposit, name, words, n % 30, 7_000_000 + n))
    Reservation.objects.bulk_update(bookings, ["reference", "name", "status"], batch_size=500)
    for n in range(LINES - BOOKINGS):
        amount = Decimal(chance.randrange(-90_000, 90_000, 7)) / 100
        lines.append(Line(amount, "MAJU TRADING", f"INV {n}", n % 30))
    return statement(lines)


def figures(rig):
    catalog, file = long_festival("statement"), rig.reunion.data.with_name("statement.csv")
    with inside("jixing"):
        file.write_bytes(unpaid_and_their_statement(catalog))
    started = time.perf_counter()
    said = json.loads(rig.reunion("statement", "jixing", file, "--dry-run", "--json"))
    assert len(said["matched"]) == BOOKINGS * 6 // 8, len(said["matched"])
    name = f"`reunion statement --dry-run`, {LINES:,} lines and {BOOKINGS:,} bookings"
    yield name, time.perf_counter() - started, "s", 5
