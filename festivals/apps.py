from django.apps import AppConfig


class FestivalsConfig(AppConfig):
    name = "festivals"

    def ready(self) -> None:
        from festivals import onboarding  # noqa: F401  registers its step
