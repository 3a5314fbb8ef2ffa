from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("booking", "0001_initial")]

    operations = [
        migrations.RenameModel("Miss", "FailedLookup"),
        migrations.RenameIndex("FailedLookup", "failed_lookup_count", "miss_count"),
        migrations.RemoveIndex("Reservation", "reservation_address"),
        migrations.RenameField("Reservation", "address", "ip_hash"),
        migrations.RenameField("WaitlistEntry", "address", "ip_hash"),
        migrations.AddIndex(
            "Reservation",
            models.Index(
                name="reservation_ip_hash", fields=["ip_hash"], condition=~models.Q(ip_hash="")
            ),
        ),
    ]
