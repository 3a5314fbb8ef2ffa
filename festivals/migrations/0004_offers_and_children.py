from decimal import Decimal

import django.core.validators
import django.db.models.deletion
from django.db import migrations, models

import festivals.models.offer


class Migration(migrations.Migration):
    dependencies = [
        ("festivals", "0003_takeaway"),
        ("wagtailimages", "0027_image_description"),
    ]

    operations = [
        migrations.AddField(
            model_name="seating",
            name="description",
            field=models.TextField(
                blank=True, max_length=400, verbose_name="description in English"
            ),
        ),
        migrations.AddField(
            model_name="seating",
            name="description_zh",
            field=models.TextField(
                blank=True, max_length=200, verbose_name="description in Chinese"
            ),
        ),
        migrations.AddField(
            model_name="seating",
            name="photo",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="wagtailimages.image",
                verbose_name="photo",
            ),
        ),
        migrations.AddField(
            model_name="setmenu",
            name="allergens",
            field=models.JSONField(blank=True, null=True, verbose_name="allergens"),
        ),
        migrations.AddField(
            model_name="setmenu",
            name="child_price",
            field=models.DecimalField(
                blank=True,
                decimal_places=2,
                help_text="For a set priced by the guest. Leave empty if children pay the same.",
                max_digits=14,
                null=True,
                validators=[
                    django.core.validators.MinValueValidator(Decimal("0")),
                    django.core.validators.MaxValueValidator(Decimal("1000000")),
                ],
                verbose_name="price for a child",
            ),
        ),
        migrations.AddField(
            model_name="setmenu",
            name="child_up_to",
            field=models.PositiveSmallIntegerField(
                blank=True,
                null=True,
                validators=[
                    django.core.validators.MinValueValidator(1),
                    django.core.validators.MaxValueValidator(17),
                ],
                verbose_name="oldest age of a child",
            ),
        ),
        migrations.AlterField(
            model_name="day",
            name="deposit_kind",
            field=models.CharField(
                blank=True,
                choices=[
                    ("percent", "A percentage of the total"),
                    ("perTable", "A sum for each table"),
                    ("perGuest", "A sum for each guest"),
                    ("none", "No deposit"),
                ],
                max_length=8,
                verbose_name="deposit",
            ),
        ),
        migrations.AlterField(
            model_name="festival",
            name="deposit_kind",
            field=models.CharField(
                choices=[
                    ("percent", "A percentage of the total"),
                    ("perTable", "A sum for each table"),
                    ("perGuest", "A sum for each guest"),
                    ("none", "No deposit"),
                ],
                default="percent",
                max_length=8,
                verbose_name="deposit",
            ),
        ),
        migrations.CreateModel(
            name="ALaCarte",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "deposit_kind",
                    models.CharField(
                        choices=[
                            ("perTable", "A sum for each table"),
                            ("perGuest", "A sum for each guest"),
                            ("none", "No deposit"),
                        ],
                        default="none",
                        max_length=8,
                        verbose_name="deposit",
                    ),
                ),
                (
                    "deposit_value",
                    models.DecimalField(
                        decimal_places=2,
                        default=Decimal("0"),
                        max_digits=14,
                        validators=[
                            django.core.validators.MinValueValidator(Decimal("0")),
                            django.core.validators.MaxValueValidator(Decimal("1000000")),
                        ],
                        verbose_name="sum",
                    ),
                ),
                (
                    "deposit_from",
                    models.PositiveSmallIntegerField(
                        default=1,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(1000),
                        ],
                        verbose_name="smallest party that pays a deposit",
                    ),
                ),
                (
                    "days",
                    models.ManyToManyField(
                        blank=True,
                        related_name="+",
                        to="festivals.day",
                        verbose_name="on these days",
                    ),
                ),
                (
                    "festival",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="a_la_carte",
                        to="festivals.festival",
                    ),
                ),
                (
                    "sittings",
                    models.ManyToManyField(
                        blank=True,
                        related_name="+",
                        to="festivals.sitting",
                        verbose_name="at these sittings",
                    ),
                ),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Offer",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=80, verbose_name="name in English")),
                ("name_zh", models.CharField(max_length=40, verbose_name="name in Chinese")),
                (
                    "key",
                    models.CharField(
                        max_length=24,
                        validators=[
                            django.core.validators.RegexValidator(
                                "\\A[A-Za-z0-9][A-Za-z0-9_-]*\\Z",
                                "Use only letters, digits and hyphens, such as 10a.",
                            )
                        ],
                        verbose_name="short code",
                    ),
                ),
                ("on_sale", models.BooleanField(default=True, verbose_name="guests can have it")),
                (
                    "benefit",
                    models.CharField(
                        choices=[
                            ("percent", "A percentage off"),
                            ("sum", "A sum off"),
                            ("addOn", "A free add-on"),
                        ],
                        default="percent",
                        max_length=8,
                        verbose_name="what it gives",
                    ),
                ),
                (
                    "value",
                    models.DecimalField(
                        decimal_places=2,
                        default=Decimal("0"),
                        max_digits=14,
                        validators=[
                            django.core.validators.MinValueValidator(Decimal("0")),
                            django.core.validators.MaxValueValidator(Decimal("1000000")),
                        ],
                        verbose_name="percentage or sum",
                    ),
                ),
                (
                    "per_table",
                    models.BooleanField(default=False, verbose_name="give it for each table"),
                ),
                (
                    "goods",
                    models.JSONField(
                        default=festivals.models.offer.usual_goods, verbose_name="it is for"
                    ),
                ),
                (
                    "code",
                    models.CharField(
                        blank=True,
                        max_length=24,
                        validators=[
                            django.core.validators.RegexValidator(
                                "\\A[A-Z0-9-]+\\Z", "Use only letters and digits, such as HUAT8."
                            )
                        ],
                        verbose_name="code that guests type",
                    ),
                ),
                (
                    "condition",
                    models.CharField(
                        blank=True, max_length=120, verbose_name="condition in English"
                    ),
                ),
                (
                    "condition_zh",
                    models.CharField(
                        blank=True, max_length=60, verbose_name="condition in Chinese"
                    ),
                ),
                (
                    "book_by",
                    models.DateField(blank=True, null=True, verbose_name="last day to book"),
                ),
                (
                    "book_by_time",
                    models.TimeField(blank=True, null=True, verbose_name="it ends on that day at"),
                ),
                (
                    "min_spend",
                    models.DecimalField(
                        blank=True,
                        decimal_places=2,
                        max_digits=14,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(Decimal("0")),
                            django.core.validators.MaxValueValidator(Decimal("1000000")),
                        ],
                        verbose_name="minimum spend, before service and tax",
                    ),
                ),
                (
                    "most_uses",
                    models.PositiveIntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(100000),
                        ],
                        verbose_name="most bookings that can have it",
                    ),
                ),
                (
                    "excluded_days",
                    models.ManyToManyField(
                        blank=True,
                        related_name="+",
                        to="festivals.day",
                        verbose_name="not on these days",
                    ),
                ),
                (
                    "excluded_sets",
                    models.ManyToManyField(
                        blank=True,
                        related_name="+",
                        to="festivals.setmenu",
                        verbose_name="not on these sets",
                    ),
                ),
                (
                    "festival",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="offers",
                        to="festivals.festival",
                    ),
                ),
                (
                    "gift",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="offers",
                        to="festivals.addon",
                        verbose_name="free add-on",
                    ),
                ),
            ],
            options={
                "verbose_name": "offer",
                "verbose_name_plural": "offers",
                "ordering": ["id"],
                "constraints": [
                    models.UniqueConstraint(fields=("festival", "key"), name="one_offer_a_key"),
                    models.UniqueConstraint(
                        condition=models.Q(("code", ""), _negated=True),
                        fields=("festival", "code"),
                        name="one_offer_a_code",
                    ),
                ],
            },
        ),
    ]
