from django.apps import AppConfig


class StaffConfig(AppConfig):
    name = "cms.staff"

    def ready(self) -> None:
        from cms.staff import onboarding  # noqa: F401  registers its step and the mail jobs
