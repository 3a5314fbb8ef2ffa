from django.apps import AppConfig


class BooksConfig(AppConfig):
    name = "booking.books"

    def ready(self) -> None:
        from booking.books import uploads  # noqa: F401  registers its jobs
