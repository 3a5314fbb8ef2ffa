from typing import Any

from django.db import migrations


def rename_in_reviews(apps: Any, schema_editor: Any) -> None:
    for review in apps.get_model("booking", "Review").objects.iterator():
        for table in review.kept_proposal["quote"]["tables"]:
            table["served"] = table.pop("offer")
        review.save(update_fields=["kept_proposal"])


class Migration(migrations.Migration):
    dependencies = [
        ("booking", "0008_limits_and_codes"),
    ]

    operations = [
        migrations.RenameField("soldset", "kept_offer", "kept_set"),
        migrations.RunPython(rename_in_reviews, migrations.RunPython.noop),
    ]
