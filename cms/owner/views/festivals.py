"""The restaurant's festivals: listing, starting, naming and copying them."""

import datetime as dt
from collections.abc import Iterable
from typing import Any

from django.db.models import Max, Min
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.timezone import now
from django.utils.translation import gettext_lazy as _
from wagtail.admin.ui.components import Component

from booking.guests.links import page_url
from cms.owner.checklist import checklist
from cms.owner.forms.parts import NameForm
from cms.owner.forms.seasons import CopyForm, StartForm
from cms.owner.models import FestivalPage
from cms.owner.views.screens import (
    MEDIA,
    FestivalForm,
    FestivalScreen,
    FormScreen,
    Screen,
    festival_url,
)
from festivals.models import Festival, Outlet
from festivals.text import date_text, moment_text


def _span(dates: Iterable[dt.date | None]) -> str:
    known = sorted(filter(None, dates))
    return " – ".join(date_text(end).for_staff() for end in dict.fromkeys(known[:1] + known[-1:]))


def _listing(most: int | None = None) -> dict[str, Any]:
    dated = Festival.objects.annotate(first=Min("days__date"), last=Max("days__date"))
    latest = dated.select_related("outlet").defer("copy").order_by("-first", "-id")[:most]
    return {
        "festivals": [(each, _span([each.first, each.last])) for each in latest],
        "several_outlets": Outlet.objects.count() > 1,
    }


class HomePanel(Component):
    """The latest festivals or, for a restaurant that has none, the form that starts one."""

    template_name = "owner/home_panel.html"
    media = MEDIA
    order = 200

    def __init__(self) -> None:
        self.listing = _listing(4)

    def get_context_data(self, parent_context: Any) -> dict[str, Any]:
        if self.listing["festivals"]:
            return self.listing
        return {"form": StartForm(), "csrf_token": parent_context["csrf_token"]}


class Festivals(Screen):
    page_title = _("Festivals")
    template_name = "owner/festivals.html"

    def get(self, request: HttpRequest) -> HttpResponse:
        listing = _listing()
        if not listing["festivals"]:
            return redirect("owner:start")
        return self.render_to_response(self.get_context_data(**listing))


class Start(FormScreen):
    page_title = _("New festival")
    template_name = "owner/start.html"
    done = _("Your festival has its days and sittings. Adjust its tables, then continue.")

    def get_form(self, data: Any = None) -> StartForm:
        return StartForm(data)

    def next_url(self, saved: Festival) -> str:
        return festival_url("tables" if self.has_tables(saved) else "takeaway", saved.pk)

    def said_of(self, saved: Festival) -> Any:
        alone = _("Your festival has its days. Add its items and windows, then continue.")
        return self.done if self.has_tables(saved) else alone

    def has_tables(self, festival: Festival) -> bool:
        return festival.days.filter(sittings__isnull=False).exists()


class Overview(FestivalScreen):
    template_name = "owner/overview.html"

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        catalog = self.catalog
        page = FestivalPage.objects.filter(festival=catalog.festival).first()
        waiting = page and page.scheduled_revision
        items = checklist(catalog)
        return super().get_context_data(
            checklist=items,
            ready=all(item.done or not item.needed for item in items),
            page=page,
            goes_live=waiting and self.to_come(waiting.approved_go_live_at),
            ends=self.to_come(page.expire_at if page and page.live else None),
            next_ends=waiting and self.to_come(waiting.as_object().expire_at),
            opens=self.to_come(catalog.festival.opens_at),
            link=page_url(catalog),
            dates=_span(catalog.days),
        )

    def to_come(self, moment: dt.datetime | None) -> str:
        if moment is None or moment <= now():
            return ""
        return moment_text(moment, self.catalog.outlet.zone).for_staff()


class Rename(FestivalForm):
    page_title = _("Name and web address")

    def get_form(self, data: Any = None) -> NameForm:
        return NameForm(data, instance=Festival.objects.get(pk=self.catalog.festival.pk))


class Repeat(FestivalScreen, FormScreen):
    page_title = _("Copy to another year or outlet")
    submit = _("Make the copy")
    done = _("Here is the copy. Check its prices and words, then publish its page.")
    lead = _(
        "The copy has the same tables, menus, terms and page, and no reservations. "
        "Feast days follow the Chinese calendar, so the eve stays the eve."
    )

    def get_form(self, data: Any = None) -> CopyForm:
        return CopyForm(data, catalog=self.catalog)

    def next_url(self, saved: Festival) -> str:
        return festival_url("festival", saved.pk)
