import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("booking", "0012_messages"),
        ("festivals", "0004_offers_and_children"),
    ]

    operations = [
        migrations.RemoveConstraint(model_name="claim", name="claim_is_on_one_thing"),
        migrations.AddField(
            model_name="claim",
            name="offer",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="claims",
                to="festivals.offer",
            ),
        ),
        migrations.AddField(
            model_name="extra",
            name="offer",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="lines",
                to="festivals.offer",
            ),
        ),
        migrations.AddField(
            model_name="reservation",
            name="a_la_carte",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="reservation",
            name="children",
            field=models.PositiveSmallIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="table",
            name="children",
            field=models.PositiveSmallIntegerField(default=0),
        ),
        migrations.AlterField(
            model_name="soldset",
            name="menu",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="sales",
                to="festivals.setmenu",
            ),
        ),
        migrations.AddIndex(
            model_name="claim",
            index=models.Index(
                condition=models.Q(("offer__isnull", False)),
                fields=["offer"],
                name="claim_by_offer",
            ),
        ),
        migrations.AddConstraint(
            model_name="claim",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(
                        ("add_on", None), ("offer", None), ("slot__isnull", False), ("window", None)
                    ),
                    models.Q(
                        ("add_on__isnull", False), ("offer", None), ("slot", None), ("window", None)
                    ),
                    models.Q(
                        ("add_on", None), ("offer", None), ("slot", None), ("window__isnull", False)
                    ),
                    models.Q(
                        ("add_on", None), ("offer__isnull", False), ("slot", None), ("window", None)
                    ),
                    _connector="OR",
                ),
                name="claim_is_on_one_thing",
            ),
        ),
    ]
