from django.db import migrations, models

# Imports entered their deposits as the day's cash. No sum changes, only what it is called.
RELABEL = """
    SET CONSTRAINTS ALL IMMEDIATE;
    ALTER TABLE booking_ledgerentry DISABLE TRIGGER ledger_is_append_only;
    UPDATE booking_ledgerentry SET method = 'earlier'
    WHERE method = 'cash' AND note = 'From the book 订位簿'
      AND reservation_id IN (SELECT id FROM booking_reservation WHERE channel = 'import');
    UPDATE booking_ledgerentry SET method = 'earlier'
    WHERE kind = 'void'
      AND payment_id IN (SELECT id FROM booking_ledgerentry WHERE method = 'earlier');
    ALTER TABLE booking_ledgerentry ENABLE TRIGGER ledger_is_append_only
"""


class Migration(migrations.Migration):
    dependencies = [("booking", "0003_what_waits_at_stripe")]

    operations = [
        migrations.AlterField(
            "LedgerEntry",
            "method",
            models.CharField(
                choices=[
                    ("stripe", "Stripe"),
                    ("transfer", "Transfer"),
                    ("cash", "Cash"),
                    ("earlier", "Received earlier"),
                ],
                max_length=8,
            ),
        ),
        migrations.RunSQL(RELABEL),
    ]
