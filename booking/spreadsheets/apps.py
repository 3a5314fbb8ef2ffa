from django.apps import AppConfig


class SpreadsheetsConfig(AppConfig):
    name = "booking.spreadsheets"
    label = "books"

    def ready(self) -> None:
        from booking.spreadsheets import uploads  # noqa: F401  registers its jobs
