import datetime as dt
from decimal import ROUND_HALF_DOWN, Decimal
from typing import Any
from zoneinfo import ZoneInfo

from django.db import migrations, models


def date_and_pair_receipts(apps: Any, schema_editor: Any) -> None:
    """Each receipt was for all that was due, so of several waiting, the largest covers the rest."""
    receipts = apps.get_model("booking", "TransferReceipt").objects
    receipts.exclude(state="waiting").update(decided_at=models.F("sent_at"))
    waiting = receipts.filter(state="waiting")
    largest = waiting.order_by("reservation", "-amount", "id").distinct("reservation")
    waiting.exclude(pk__in=list(largest.values_list("pk", flat=True))).update(repeats=True)


def share_out_disputes(apps: Any, schema_editor: Any) -> None:
    """What a cancelled booking's terms keep of a disputed payment, should the dispute be won."""
    reservations = apps.get_model("booking", "Reservation").objects
    for reservation in reservations.filter(status="cancelled", ledger__kind="dispute").distinct():
        moved = dict(
            reservation.ledger.order_by().values_list("kind").annotate(models.Sum("amount"))
        )
        disputed = moved["dispute"] - moved.get("disputeWon", 0)
        kept = (moved["payment"] - moved.get("void", 0)) * (100 - _percent_back(reservation)) / 100
        kept = kept.quantize(Decimal("0.01"), ROUND_HALF_DOWN) - reservation.forfeited
        reservation.forfeit_in_dispute = max(0, min(disputed, kept))
        reservation.save(update_fields=["forfeit_in_dispute"])


def _percent_back(reservation: Any) -> int:
    cancelled, when = reservation.events.filter(what="cancelled").last(), reservation.day_sitting
    if cancelled is None or cancelled.override:
        return 100
    zone = ZoneInfo(reservation.festival.outlet.time_zone)
    starts_at = dt.datetime.combine(when.day.date, when.starts or when.sitting.starts, zone)
    hours = (starts_at - cancelled.at) / dt.timedelta(hours=1)
    tiers = (t["percent"] for t in reservation.kept_terms["refund_tiers"] if hours >= t["hours"])
    return int(min(next(tiers, 0), reservation.refund_cap))


class Migration(migrations.Migration):
    dependencies = [
        ("booking", "0004_money_received_earlier"),
    ]

    operations = [
        migrations.AddField(
            model_name="reservation",
            name="forfeit_in_dispute",
            field=models.DecimalField(decimal_places=2, default=Decimal("0.00"), max_digits=14),
        ),
        migrations.AddField(
            model_name="transferreceipt",
            name="decided_at",
            field=models.DateTimeField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="transferreceipt",
            name="repeats",
            field=models.BooleanField(default=False),
        ),
        migrations.AlterField(
            model_name="ledgerentry",
            name="kind",
            field=models.CharField(
                choices=[
                    ("payment", "Payment"),
                    ("void", "Recorded by mistake"),
                    ("refund", "Refund"),
                    ("refundFailed", "Failed refund"),
                    ("refundUndone", "Refund recorded by mistake"),
                    ("dispute", "Dispute"),
                    ("disputeWon", "Dispute won"),
                ],
                max_length=16,
            ),
        ),
        migrations.RunPython(date_and_pair_receipts, migrations.RunPython.noop),
        migrations.RunPython(share_out_disputes, migrations.RunPython.noop),
    ]
