"""What the first release stored about money means the same after the upgrade."""

import datetime as dt
from decimal import Decimal

from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from booking.actions.cancel import cancel
from booking.actors import GUEST
from booking.models import Extra, LedgerEntry, Reservation, TransferReceipt
from booking.payments.account import account_of
from booking.payments.ledger import enter_against
from booking.stock.purchases import bought
from tenants.versions import raise_version
from tests.fixtures.bookings import amend, book, catalog, day, fresh, hold

BEFORE = [("booking", "0004_money_received_earlier"), ("festivals", "0001_initial")]


def migrate(targets=None):
    with connection.cursor() as cursor:
        cursor.execute("SET CONSTRAINTS ALL IMMEDIATE")
    executor = MigrationExecutor(connection)
    executor.migrate(targets or executor.loader.graph.leaf_nodes())


def test_lines_caps_receipts_and_disputes_are_carried_over(jixing, time_machine):
    party, waiting, disputed = book(partySize=20), hold(), book()
    written = {
        "No shark": 20,
        "Friends": -100,
        "Agreed price 议定价": 8,
        "Price kept 维持原价": -600,
    }
    for name, price in written.items():
        Extra.objects.create(reservation=party, name=name, price=price, quantity=1, basis="++")
    for _ in range(2):
        TransferReceipt.objects.create(reservation=waiting, amount=waiting.deposit)
    time_machine.move_to(party.when.starts_at - dt.timedelta(days=3))
    enter_against(disputed.ledger.get(), LedgerEntry.Kind.DISPUTE, amount=disputed.deposit)
    cancel(reservation_id=disputed.pk, actor=GUEST)

    migrate(BEFORE)
    with connection.cursor() as cursor:
        cursor.execute("UPDATE booking_reservation SET refund_cap = 50 WHERE id = %s", [party.pk])
    migrate()
    raise_version()

    kinds = [line.kind for line in bought(fresh(party)).extras]
    assert kinds == ["request", "discount", "discount", "keptPrice"]
    assert fresh(party).total == party.total
    assert fresh(party).terms.refund_text().en.startswith("Cancelling: 50% back until 48 hours")
    assert [line.amount for line in bought(amend(party, partySize=10)).lines[1:]] == [
        20,
        -300,
        -50,
        4,
    ]
    assert [line.amount for line in bought(amend(party, date=day(2))).lines[1:]] == [20, -50, 4]
    assert account_of(fresh(waiting)).checking == Decimal("631.04")
    assert account_of(Reservation.objects.get(pk=disputed.pk)).returns_if_won == Decimal("315.52")
    assert catalog().add_ons["corkage"].tax_rate == 8
