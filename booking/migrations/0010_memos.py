import django.db.models.deletion
from django.db import migrations, models

# Guests who were erased already get no memo, which finishes their erasure.
MOVE = """
    INSERT INTO booking_memo (entry_id, note, paid_with)
    SELECT id, note, CASE WHEN method = 'stripe' THEN details ELSE '{}' END
    FROM booking_ledgerentry entry
    WHERE (note <> '' OR method = 'stripe' AND details <> '{}') AND NOT EXISTS (
        SELECT FROM booking_event JOIN booking_reservation party ON party.id = reservation_id
        WHERE party.id = entry.reservation_id AND what = 'erased' AND name = 'Erased 已删除'
    );
    ALTER TABLE booking_ledgerentry DISABLE TRIGGER ledger_is_append_only;
    UPDATE booking_ledgerentry SET details = '{}' WHERE method = 'stripe' AND details <> '{}';
    SET CONSTRAINTS ALL IMMEDIATE;
    ALTER TABLE booking_ledgerentry ENABLE TRIGGER ledger_is_append_only;
"""


class Migration(migrations.Migration):
    dependencies = [
        ("booking", "0009_served_sets"),
    ]

    operations = [
        migrations.CreateModel(
            name="Memo",
            fields=[
                (
                    "entry",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        primary_key=True,
                        serialize=False,
                        to="booking.ledgerentry",
                    ),
                ),
                ("note", models.CharField(blank=True, max_length=300)),
                ("paid_with", models.JSONField(blank=True, default=dict)),
            ],
        ),
        migrations.RunSQL(MOVE, migrations.RunSQL.noop),
        migrations.RemoveField(
            model_name="ledgerentry",
            name="note",
        ),
    ]
