from django.apps import AppConfig


class BookingConfig(AppConfig):
    name = "booking"

    def ready(self) -> None:
        # Importing a module registers its jobs.
        from booking import reviews, waitlist  # noqa: F401
        from booking.actions import expire  # noqa: F401
        from booking.mail import links, notices, reminders, staff  # noqa: F401
        from booking.payments import webhooks  # noqa: F401
