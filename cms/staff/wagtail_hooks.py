from typing import Any

from django.http import HttpRequest
from django.urls import URLPattern, path, reverse
from django.utils.translation import gettext_lazy as _
from wagtail import hooks

from cms.staff.access import GuardedMenuItem
from cms.staff.roles import MANAGE_RESTAURANT
from cms.staff.routes import closed_by_limit
from cms.staff.views import account, people, signin


@hooks.register("register_admin_urls")
def urls() -> list[URLPattern]:
    return [
        path("code/", signin.code, name="staff_code"),
        path("two-step/", account.second_step, name="staff_second_step"),
        path("staff/", people.people, name="staff_people"),
        path("staff/<int:pk>/", people.person, name="staff_person"),
    ]


@hooks.register("register_admin_menu_item")
def staff_menu_item() -> GuardedMenuItem:
    return GuardedMenuItem(
        _("Staff"),
        reverse("staff_people"),
        name="staff",
        permission=MANAGE_RESTAURANT,
        icon_name="group",
        order=900,
    )


@hooks.register("register_account_menu_item")
def second_step_item(request: HttpRequest) -> dict[str, Any]:
    return {
        "url": reverse("staff_second_step"),
        "label": _("Two-step sign-in"),
        "help_text": _("Ask for a code from your phone as well as your password."),
    }


@hooks.register("construct_main_menu")
def leave_out_wagtails_help(request: HttpRequest, items: list[Any]) -> None:
    items[:] = [item for item in items if item.name != "help"]


@hooks.register("construct_main_menu", order=100)
def leave_out_what_a_limit_closes(request: HttpRequest, items: list[Any]) -> None:
    items[:] = [item for item in items if not closed_by_limit(item.url)]


@hooks.register("construct_reports_menu")
def leave_out_wagtails_reports(request: HttpRequest, items: list[Any]) -> None:
    items[:] = [item for item in items if not _is_wagtails(item)]


@hooks.register("construct_homepage_panels")
def leave_out_wagtails_panels(request: HttpRequest, panels: list[Any]) -> None:
    panels[:] = [panel for panel in panels if not _is_wagtails(panel)]


def _is_wagtails(thing: object) -> bool:
    return type(thing).__module__.startswith(("wagtail.admin.views", "wagtail.admin.wagtail_hooks"))
