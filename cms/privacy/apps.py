from django.apps import AppConfig


class PrivacyConfig(AppConfig):
    name = "cms.privacy"

    def ready(self) -> None:
        from cms.privacy import retention  # noqa: F401  registers its step and its job
