from decimal import Decimal
from typing import Any

from django.db import migrations, models

_PRICE_KEPT = "Price kept 维持原价"


def sort_lines(apps: Any, schema_editor: Any) -> None:
    """No sum changes now. Each line only learns what it was given for."""
    extras = apps.get_model("booking", "Extra").objects
    extras.exclude(add_on=None).update(kind="addOn")
    agreed = (
        "Agreed price 议定价",
        "Price agreed in the book",
        "Price agreed in the book 订位簿议定价格",
    )
    written = extras.filter(add_on=None).select_related("reservation")
    for line in written.filter(models.Q(price__lt=0) | models.Q(name__in=(*agreed, _PRICE_KEPT))):
        line.kind, line.given_for = "discount", line.reservation.table_count
        if line.name == _PRICE_KEPT:
            line.kind, line.name, line.name_zh = "keptPrice", "Price kept", "维持原价"
            line.key, line.given_for = _kept_for(line.reservation)
        line.save()


def _kept_for(reservation: Any) -> tuple[str, Decimal]:
    """The party's one set and its worth or, if it has several, no key and all that it bought."""
    sold = [(t.sold.kept_offer, t.guests) for t in reservation.tables.exclude(sold=None)]
    keys, worth = {offer["key"] for offer, _ in sold}, Decimal(0)
    for offer, guests in sold:
        price, chair = Decimal(offer["price"]), Decimal(offer["extra_guest_price"])
        worth += (
            price * guests if offer["per_head"] else price + chair * max(0, guests - offer["size"])
        )
    if len(keys) == 1:
        return keys.pop(), worth
    return "", worth + sum(x.price * x.quantity for x in reservation.extras.exclude(add_on=None))


def write_caps_into_terms(apps: Any, schema_editor: Any) -> None:
    """So that a booking's terms, as they are shown, are those that it gets."""
    for reservation in apps.get_model("booking", "Reservation").objects.filter(refund_cap__lt=100):
        tiers: list[dict[str, int]] = []
        for tier in reversed(reservation.kept_terms["refund_tiers"]):
            percent = min(tier["percent"], reservation.refund_cap)
            if percent != (tiers[0]["percent"] if tiers else 0):
                tiers.insert(0, tier | {"percent": percent})
        reservation.kept_terms["refund_tiers"] = tiers
        reservation.save(update_fields=["kept_terms"])


class Migration(migrations.Migration):
    dependencies = [
        ("booking", "0005_accounts"),
    ]

    operations = [
        migrations.AddField(
            model_name="extra",
            name="given_for",
            field=models.DecimalField(decimal_places=2, default=Decimal("0.00"), max_digits=14),
        ),
        migrations.AddField(
            model_name="extra",
            name="kind",
            field=models.CharField(default="request", max_length=12),
        ),
        migrations.AddField(
            model_name="extra",
            name="percent",
            field=models.DecimalField(decimal_places=2, max_digits=5, null=True),
        ),
        migrations.AddField(
            model_name="extra",
            name="tax_rate",
            field=models.DecimalField(decimal_places=2, max_digits=5, null=True),
        ),
        migrations.RunPython(sort_lines, migrations.RunPython.noop),
        migrations.RunPython(write_caps_into_terms, migrations.RunPython.noop),
        # A table cannot be altered while checks of the rows above are still deferred.
        migrations.RunSQL("SET CONSTRAINTS ALL IMMEDIATE", migrations.RunSQL.noop),
        migrations.RemoveField(model_name="reservation", name="refund_cap"),
    ]
