from typing import Any

from django.forms import Media
from django.http import HttpRequest
from django.urls import URLResolver, include, path, reverse
from django.utils.translation import gettext_lazy as _
from wagtail import hooks
from wagtail.admin.search import SearchArea
from wagtail.admin.ui.components import Component

from cms.desk.charts import fullness
from cms.desk.festival import chosen_catalog, has_takeaway, next_sittings
from cms.desk.views import (
    booking,
    cancelling,
    collected,
    company,
    dashboard,
    door,
    floor,
    kitchen,
    moving,
    reservation,
    seating,
    waiting,
)
from cms.staff.access import GuardedMenuItem
from cms.staff.roles import VIEW_KITCHEN, VIEW_REPORTS, WORK_DESK
from festivals.catalog import Catalog

_SITTINGS_AT_HOME = 4

_MENU = [
    (_("New booking"), "new", WORK_DESK, "plus"),
    (_("Reservations"), "find", WORK_DESK, "list-ul"),
    (_("Door list"), "next_door", WORK_DESK, "clipboard-list"),
    (_("Takeaway"), "takeaway", WORK_DESK, "tag"),
    (_("Waitlist"), "waitlist", WORK_DESK, "time"),
    (_("Chef's sheet"), "kitchen", VIEW_KITCHEN, "tasks"),
    (_("Dashboard"), "dashboard", VIEW_REPORTS, "grid"),
]


@hooks.register("register_admin_urls")
def urls() -> list[URLResolver]:
    patterns = [
        path("book/", booking.new, name="new"),
        path("reservations/", reservation.find, name="find"),
        path("reservations/<int:pk>/", reservation.page, name="reservation"),
        path("reservations/<int:pk>/act/", reservation.act, name="act"),
        path("reservations/<int:pk>/contact/", reservation.contact, name="contact"),
        path("reservations/<int:pk>/change/", booking.amend, name="change"),
        path("reservations/<int:pk>/cancel/", cancelling.cancel_one, name="cancel"),
        path("reservations/<int:pk>/tables/", door.tables_for, name="tables_for"),
        path("reservations/<int:pk>/company/", company.company, name="company"),
        path("reservations/<int:pk>/move/", moving.move, name="move"),
        path("sittings/<int:pk>/tables/", seating.suggest_tables, name="suggest_tables"),
        path("sittings/", door.next_door_list, name="next_door"),
        path("sittings/<int:pk>/", door.door, name="door"),
        path("sittings/<int:pk>/clear/", cancelling.clear, name="clear"),
        path("sittings/<int:pk>/unpaid/", cancelling.unpaid, name="unpaid"),
        path("takeaway/", collected.next_list, name="takeaway"),
        path("takeaway/<int:pk>/", collected.collected, name="collected"),
        path("takeaway/<int:pk>/labels/", collected.labels, name="labels"),
        path("tables/", floor.table_names, name="table_names"),
        path("waitlist/", waiting.queues, name="waitlist"),
        path("waitlist/<int:pk>/remove/", waiting.remove, name="leave_waitlist"),
        path("kitchen/", kitchen.sheet, name="kitchen"),
        path("kitchen/printed/", kitchen.printed, name="printed"),
        path("dashboard/", dashboard.dashboard, name="dashboard"),
    ]
    return [path("desk/", include((patterns, "desk")))]


@hooks.register("construct_main_menu")
def add_menu_items(request: HttpRequest, items: list[Any]) -> None:
    for n, (label, name, permission, icon) in enumerate(_MENU, 1):
        item = GuardedMenuItem(
            label,
            reverse(f"desk:{name}"),
            name=f"desk-{name}",
            permission=permission,
            icon_name=icon,
            order=10 * n,
        )
        if item.is_shown(request) and (name != "takeaway" or has_takeaway()):
            items.append(item)


class ReservationSearch(SearchArea):
    def is_shown(self, request: HttpRequest) -> bool:
        return request.user.has_perm(WORK_DESK)


@hooks.register("register_admin_search_area")
def search_area() -> SearchArea:
    """The first area is the one that the sidebar's box searches."""
    return ReservationSearch(_("Reservations"), reverse("desk:find"), name="reservations", order=0)


class NextSittings(Component):
    order = 10
    template_name = "desk/home.html"
    media = Media(css={"all": ["desk/desk.css", "desk/dashboard.css"]})

    def __init__(self, catalog: Catalog, cells: list[Any]) -> None:
        self.catalog, self.cells = catalog, cells

    def get_context_data(self, parent_context: Any) -> dict[str, Any]:
        return {"catalog": self.catalog, "cells": self.cells, "perms": parent_context["perms"]}


@hooks.register("construct_homepage_panels")
def add_next_sittings(request: HttpRequest, panels: list[Any]) -> None:
    if catalog := chosen_catalog(request):
        cells = fullness(catalog, next_sittings(catalog)[:_SITTINGS_AT_HOME])
        panels.append(NextSittings(catalog, list(cells.values())))
