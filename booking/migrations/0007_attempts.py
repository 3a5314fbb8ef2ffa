from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("booking", "0006_bill_line_kinds")]

    operations = [migrations.RenameModel("FailedLookup", "Attempt")]
