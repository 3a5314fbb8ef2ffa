from django.apps import AppConfig


class FamilyScreensConfig(AppConfig):
    name = "cms.families"

    def ready(self) -> None:
        from cms.families import onboarding  # noqa: F401  registers its step
