from django.urls import URLResolver, include, path, reverse
from django.utils.translation import gettext_lazy as _
from wagtail import hooks

from cms.privacy import views
from cms.staff.access import GuardedMenuItem
from cms.staff.roles import MANAGE_RESTAURANT


@hooks.register("register_admin_urls")
def urls() -> list[URLResolver]:
    screens = [
        path("", views.settings, name="settings"),
        path("guest/", views.guest, name="guest"),
        path("export/", views.everything, name="export"),
    ]
    return [path("privacy/", include((screens, "privacy")))]


@hooks.register("register_admin_menu_item")
def menu_item() -> GuardedMenuItem:
    return GuardedMenuItem(
        _("Privacy"),
        reverse("privacy:settings"),
        name="privacy",
        permission=MANAGE_RESTAURANT,
        icon_name="lock",
        order=950,
    )
