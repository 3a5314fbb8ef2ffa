from typing import Any

from django.http import HttpRequest
from django.urls import URLResolver, include, path, reverse
from django.utils.translation import gettext_lazy as _
from wagtail import hooks
from wagtail.snippets.models import register_snippet

from cms.owner.views import menus, page
from cms.owner.views.festivals import HomePanel
from cms.staff.access import GuardedMenuItem
from cms.staff.roles import EDIT_FESTIVALS, MANAGE_RESTAURANT

register_snippet(menus.SetMenus)
hooks.register("preview_set_menu", menus.preview)


@hooks.register("register_admin_urls")
def urls() -> list[URLResolver]:
    return [path("", include("cms.owner.urls"))]


@hooks.register("register_admin_viewset", order=1)  # after Wagtail's own, to take its place
def page_views() -> list[Any]:
    return [page.FestivalPages(), page.OtherPages()]


@hooks.register("register_admin_menu_item")
def festivals_item() -> GuardedMenuItem:
    return GuardedMenuItem(
        _("Festivals"),
        reverse("owner:festivals"),
        name="festivals",
        permission=EDIT_FESTIVALS,
        icon_name="calendar-alt",
        order=200,
    )


@hooks.register("register_admin_menu_item")
def settings_item() -> GuardedMenuItem:
    return GuardedMenuItem(
        _("Restaurant"),
        reverse("owner:settings"),
        name="restaurant",
        permission=MANAGE_RESTAURANT,
        icon_name="cog",
        order=950,
    )


@hooks.register("construct_main_menu")
def speak_of_festivals_and_photos(request: HttpRequest, items: list[Any]) -> None:
    items[:] = [item for item in items if item.name != "explorer"]
    for item in items:
        if item.name == "images":
            item.label = _("Photos")


@hooks.register("construct_homepage_panels", order=1)
def festivals_panel(request: HttpRequest, panels: list[Any]) -> None:
    if request.user.has_perm(EDIT_FESTIVALS):
        panel = HomePanel()
        # With no festival yet, no other panel has anything to say.
        panels[:] = [*panels, panel] if panel.listing["festivals"] else [panel]


def publish_comes_first(items: list[Any], request: HttpRequest, context: Any) -> None:
    items.sort(key=lambda item: item.name != "action-publish")


hooks.register("construct_page_action_menu", publish_comes_first)
hooks.register("construct_snippet_action_menu", publish_comes_first)
