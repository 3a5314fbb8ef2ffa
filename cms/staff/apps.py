from django.apps import AppConfig


class StaffConfig(AppConfig):
    name = "cms.staff"

    def ready(self) -> None:
        from cms.staff import onboarding, payment_details  # noqa: F401  their step and jobs
