"""The owner's screens, below /admin/."""

from typing import Any

from django.urls import URLPattern, path
from django.utils.translation import gettext_lazy as _

from cms.owner.forms.offers import OfferForm
from cms.owner.forms.parts import AddOnForm, SeatingForm, SittingForm
from cms.owner.forms.takeaway import ItemForm, WindowForm
from cms.owner.views import (
    festivals,
    menus,
    offers,
    page,
    parts,
    restaurant,
    share,
    tables,
    takeaway,
    terms,
)
from cms.staff.access import requires
from cms.staff.roles import EDIT_FESTIVALS, MANAGE_RESTAURANT
from festivals.models import Day, SetMenu

app_name = "owner"

_editors, _owners = requires(EDIT_FESTIVALS), requires(MANAGE_RESTAURANT)


def _within(route: str, view: Any, name: str) -> URLPattern:
    return path(f"festivals/<int:festival_id>/{route}", _editors(view), name=name)


def _part(route: str, name: str, form: Any, tab: str, title: Any) -> list[URLPattern]:
    edit = parts.EditPart.as_view(form_class=form, tab=tab, page_title=title)
    delete = parts.Delete.as_view(model=form._meta.model, tab=tab)
    return [
        _within(f"{route}/add/", edit, f"add_{name}"),
        _within(f"{route}/<int:pk>/", edit, name),
        _within(f"{route}/<int:pk>/delete/", delete, f"delete_{name}"),
    ]


urlpatterns = [
    path("festivals/", _editors(festivals.Festivals.as_view()), name="festivals"),
    path("festivals/new/", _editors(festivals.Start.as_view()), name="start"),
    _within("", festivals.Overview.as_view(), "festival"),
    _within("name/", festivals.Rename.as_view(), "rename"),
    _within("copy/", festivals.Repeat.as_view(), "copy"),
    _within("delete/", parts.Delete.as_view(), "delete"),
    _within("tables/", tables.Tables.as_view(), "tables"),
    _within("days/add/", parts.AddDays.as_view(), "add_days"),
    _within("days/<int:pk>/", terms.EditDay.as_view(), "day"),
    _within("days/<int:pk>/delete/", parts.Delete.as_view(model=Day, tab="tables"), "delete_day"),
    *_part("sittings", "sitting", SittingForm, "tables", _("Sitting")),
    *_part("seatings", "seating", SeatingForm, "tables", _("Seating")),
    _within("menus/", menus.Menus.as_view(), "menus"),
    _within(
        "menus/<int:pk>/delete/", parts.Delete.as_view(model=SetMenu, tab="menus"), "delete_set"
    ),
    *_part("add-ons", "add_on", AddOnForm, "menus", _("Add-on")),
    _within("a-la-carte/", parts.EditALaCarte.as_view(), "a_la_carte"),
    _within("offers/", offers.Offers.as_view(), "offers"),
    *_part("offers", "offer", OfferForm, "offers", _("Offer")),
    _within("takeaway/", takeaway.Takeaway.as_view(), "takeaway"),
    _within("takeaway/terms/", takeaway.TakeawayTerms.as_view(), "takeaway_terms"),
    *_part("takeaway/items", "item", ItemForm, "takeaway", _("Takeaway item")),
    *_part("takeaway/windows", "window", WindowForm, "takeaway", _("Window")),
    _within("terms/", terms.Terms.as_view(), "terms"),
    _within("page/", page.open_editor, "page"),
    _within("share/", share.Share.as_view(), "share"),
    _within("share/poster/", share.Poster.as_view(), "poster"),
    _within("share/qr/", share.qr_code, "qr"),
    path("restaurant/", _owners(restaurant.Settings.as_view()), name="settings"),
    path(
        "restaurant/outlets/<int:pk>/delete/",
        _owners(restaurant.DeleteOutlet.as_view()),
        name="delete_outlet",
    ),
    path("restaurant/outlets/add/", _owners(restaurant.EditOutlet.as_view()), name="add_outlet"),
    path("restaurant/outlets/<int:pk>/", _owners(restaurant.EditOutlet.as_view()), name="outlet"),
]
