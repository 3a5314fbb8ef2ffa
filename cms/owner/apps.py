from django.apps import AppConfig


class OwnerConfig(AppConfig):
    name = "cms.owner"

    def ready(self) -> None:
        from cms.owner import onboarding, photos, publishing  # noqa: F401  (it registers its step)

        publishing.follow_wagtail()
        photos.guard_photos()
