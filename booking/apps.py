from importlib import import_module
from pkgutil import walk_packages

from django.apps import AppConfig


class BookingConfig(AppConfig):
    name = "booking"

    def ready(self) -> None:
        # Importing a module declares its jobs, and these reach every one.
        actions = import_module("booking.actions")
        for module in walk_packages(actions.__path__, "booking.actions."):
            import_module(module.name)
        import_module("booking.statements.uploads")
