from django.db import migrations


def try_again(apps, schema_editor):
    """A payment for an unknown booking was kept as a failed job. Run again, it gets a row."""
    failed = apps.get_model("tenants", "Job").objects.filter(
        name="stripe.follow_event", state="failed"
    )
    failed.update(state="pending", attempts=0, error="", finished_at=None)


class Migration(migrations.Migration):
    dependencies = [("tenants", "0005_submissions_and_retired_domains")]

    operations = [migrations.RunPython(try_again)]
