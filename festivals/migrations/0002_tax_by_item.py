from decimal import Decimal
from typing import Any

import django.core.validators
from django.db import migrations, models


def tax_corkage(apps: Any, schema_editor: Any) -> None:
    """Where Malaysia's 6% on food is charged, corkage bears 8%. Bookings keep what they bought."""
    if apps.get_model("festivals", "Profile").objects.filter(tax_rate=6).exists():
        corkage = models.Q(name__icontains="corkage") | models.Q(name_zh__regex="[开開]瓶")
        apps.get_model("festivals", "AddOn").objects.filter(corkage).update(tax_rate=8)


class Migration(migrations.Migration):
    dependencies = [
        ("festivals", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="addon",
            name="tax_rate",
            field=models.DecimalField(
                blank=True,
                decimal_places=2,
                help_text="Leave empty for the tax on food. Malaysia takes 8% on corkage and drinks.",
                max_digits=5,
                null=True,
                validators=[
                    django.core.validators.MinValueValidator(Decimal("0")),
                    django.core.validators.MaxValueValidator(Decimal("100")),
                ],
                verbose_name="its own tax, %",
            ),
        ),
        migrations.RunPython(tax_corkage, migrations.RunPython.noop),
    ]
