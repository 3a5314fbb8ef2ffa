from django.db import migrations, models

# A job's name was its function's path.
RENAMED = {
    "booking.actions.expire.expire": ("hold.expire", "money"),
    "booking.books.uploads.work_on": ("book.import", "long"),
    "booking.books.uploads.forget": ("book.forget", "long"),
    "booking.mail.links.send_links": ("mail.links", "messages"),
    "booking.mail.links.send_waitlist_link": ("mail.waitlist_link", "messages"),
    "booking.mail.notices.send_notice": ("mail.notice", "messages"),
    "booking.mail.reminders.replan_reminders": ("reminders.replan", "long"),
    "booking.mail.reminders.remind": ("reminders.remind", "messages"),
    "booking.mail.reminders.chase": ("reminders.chase_deposit", "messages"),
    "booking.mail.reminders.chase_menu": ("reminders.chase_menu", "messages"),
    "booking.mail.staff.gather_digest": ("digest.gather", "messages"),
    "booking.mail.staff.send_new_bookings": ("mail.new_bookings", "messages"),
    "booking.payments.refunds.send_refund": ("stripe.send_refund", "money"),
    "booking.payments.settle.watch_checkout": ("stripe.watch_checkout", "money"),
    "booking.payments.sweep.sweep_account": ("stripe.sweep", "long"),
    "booking.payments.webhooks.follow_event": ("stripe.follow_event", "money"),
    "booking.tidying.tidy": ("reviews.tidy", "long"),
    "cms.owner.publishing.keep_schedule": ("page.keep_schedule", "money"),
    "cms.privacy.retention.erase_the_past": ("privacy.erase_the_past", "long"),
    "cms.staff.mail.send_password_link": ("mail.password_link", "messages"),
    "tenants.onboarding.set_up": ("restaurant.set_up", "long"),
}


def rename(apps, schema_editor):
    jobs = apps.get_model("tenants", "Job").objects
    for path, (name, lane) in RENAMED.items():
        jobs.filter(name=path).update(name=name, lane=lane)


class Migration(migrations.Migration):
    dependencies = [("tenants", "0001_initial")]

    operations = [
        migrations.AddField(
            model_name="job",
            name="lane",
            field=models.CharField(default="long", max_length=16),
            preserve_default=False,
        ),
        migrations.RemoveIndex(model_name="job", name="jobs_pending"),
        migrations.AddIndex(
            model_name="job",
            index=models.Index(
                condition=models.Q(("state", "pending")), fields=["lane", "due"], name="jobs_due"
            ),
        ),
        migrations.RunPython(rename),
    ]
