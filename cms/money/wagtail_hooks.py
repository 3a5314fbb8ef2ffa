from typing import Any

from django.http import HttpRequest
from django.urls import URLResolver, include, path, reverse
from django.utils.translation import gettext_lazy as _
from wagtail import hooks

from cms.money.views.attention import AttentionPanel
from cms.staff.access import GuardedMenuItem
from cms.staff.roles import MANAGE_RESTAURANT, VIEW_REPORTS, WORK_DESK


@hooks.register("register_admin_urls")
def urls() -> list[URLResolver]:
    return [path("money/", include("cms.money.urls"))]


@hooks.register("register_icons")
def icons(known: list[str]) -> list[str]:
    return [*known, "money/icons/banknote.svg"]


@hooks.register("register_admin_menu_item")
def awaiting_item() -> GuardedMenuItem:
    return GuardedMenuItem(
        _("Awaiting payment"),
        reverse("money:awaiting"),
        name="awaiting-payment",
        permission=WORK_DESK,
        icon_name="date",
        order=480,
    )


@hooks.register("register_admin_menu_item")
def statements_item() -> GuardedMenuItem:
    return GuardedMenuItem(
        _("Bank statements"),
        reverse("money:statements"),
        name="statements",
        permission=VIEW_REPORTS,
        icon_name="doc-full",
        order=490,
    )


@hooks.register("register_admin_menu_item")
def report_item() -> GuardedMenuItem:
    return GuardedMenuItem(
        _("Payments"),
        reverse("money:report"),
        name="payments",
        permission=VIEW_REPORTS,
        icon_name="banknote",
        order=500,
    )


@hooks.register("register_admin_menu_item")
def stripe_item() -> GuardedMenuItem:
    return GuardedMenuItem(
        "Stripe",
        reverse("money:stripe"),
        name="stripe",
        permission=MANAGE_RESTAURANT,
        icon_name="link",
        order=850,
    )


@hooks.register("construct_homepage_panels")
def attention_panel(request: HttpRequest, panels: list[Any]) -> None:
    if request.user.has_perm(WORK_DESK):
        panels.append(AttentionPanel())
