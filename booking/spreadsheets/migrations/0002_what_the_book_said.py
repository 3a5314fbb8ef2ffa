from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("books", "0001_initial")]

    operations = [
        migrations.AddField("ImportedRow", "said", models.JSONField(default=dict)),
        migrations.AddField("ImportedRow", "kept", models.CharField(blank=True, max_length=32)),
        migrations.CreateModel(
            "Meaning",
            [
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("scope", models.CharField(max_length=40)),
                ("kind", models.CharField(max_length=40)),
                ("words", models.CharField(max_length=32)),
                ("answer", models.CharField(max_length=64)),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(name="one_meaning", fields=["scope", "kind", "words"])
                ]
            },
        ),
    ]
