"""The frame of the owner's screens: where each stands in its festival, and how a form is saved."""

from contextlib import AbstractContextManager
from typing import Any, NamedTuple

from django.db import transaction
from django.forms import Media
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.views.generic import TemplateView
from wagtail.admin import messages
from wagtail.admin.views.generic import WagtailAdminTemplateMixin

from booking.editing.editing import editing
from booking.editing.objections import Objection
from cms.staff.access import actor_of
from festivals.catalog import Catalog, catalog_of, festival_ids
from festivals.models import Festival
from festivals.refusals import Refusal
from tenants.versions import refresh_restaurant

MEDIA = Media(css={"all": ["owner/owner.css"]}, js=["owner/owner.js"])

_TABS = {
    "festival": _("Overview"),
    "tables": _("Tables"),
    "menus": _("Menus"),
    "takeaway": _("Takeaway"),
    "offers": _("Offers"),
    "terms": _("Terms"),
    "page": _("Page"),
    "share": _("Share"),
}


class Tab(NamedTuple):
    label: str
    url: str
    current: bool


def festival_url(name: str, festival_id: int, *more: int) -> str:
    return reverse(f"owner:{name}", args=[festival_id, *more])


def tabs(festival_id: int, current: str) -> list[Tab]:
    return [
        Tab(str(label), festival_url(name, festival_id), name == current)
        for name, label in _TABS.items()
    ]


def trail(festival: Festival, tab: str, title: object = "") -> list[dict[str, object]]:
    """Wagtail's breadcrumbs, down to a tab or to a screen within it."""
    steps = [
        (reverse("wagtailadmin_home"), _("Home")),
        (reverse("owner:festivals"), _("Festivals")),
        (festival_url("festival", festival.pk), festival.title.for_staff()),
        *([(festival_url(tab, festival.pk), _TABS[tab])] if tab != "festival" else []),
        *([("", title)] if title else []),
    ]
    items: list[dict[str, object]] = [{"url": url, "label": label} for url, label in steps]
    if tab != "festival" or title:  # Wagtail folds away all but the last step
        name = festival.title.for_staff()
        dated = any(map(str.isdigit, name))  # or else next year's copy has the same name
        items[-1]["sublabel"] = name if dated else f"{name} · {festival.code}"
    if outlet := catalog_of(festival.pk).outlet_title:
        places = items[-1].get("sublabel"), outlet.for_staff()
        items[-1]["sublabel"] = " · ".join(str(each) for each in places if each)
    return items


def fresh_catalog(festival_id: int) -> Catalog:
    """An owner must see their own edit at once, whichever process saved it."""
    refresh_restaurant()
    if festival_id not in festival_ids().values():
        raise Http404
    return catalog_of(festival_id)


def being_set_up(festival: Festival) -> bool:
    """Until its page is first published, each screen leads on to the next."""
    return not festival.copy


def rendered(response: Any) -> HttpResponse:
    """Render now, while the outlet's time zone is in force."""
    return response.render() if hasattr(response, "render") else response


class Screen(WagtailAdminTemplateMixin, TemplateView):
    def get_breadcrumbs_items(self) -> list[dict[str, object]]:
        return [*self.breadcrumbs_items, {"url": "", "label": self.get_page_title()}]

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        return super().get_context_data(**{"media": MEDIA} | context)


class FestivalScreen(Screen):
    tab = "festival"
    catalog: Catalog

    def dispatch(self, request: HttpRequest, festival_id: int, **kwargs: Any) -> HttpResponse:
        self.catalog = fresh_catalog(festival_id)
        with timezone.override(self.catalog.outlet.zone):
            return rendered(super().dispatch(request))

    def url(self, name: str, *more: int) -> str:
        return festival_url(name, self.catalog.festival.pk, *more)

    def get_header_title(self) -> str:
        title = self.get_page_title() or _TABS[self.tab]
        return f"{title} · {self.catalog.festival.title.for_staff()}"

    def get_breadcrumbs_items(self) -> list[dict[str, object]]:
        return trail(self.catalog.festival, self.tab, self.get_page_title())

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        festival = self.catalog.festival
        return super().get_context_data(
            catalog=self.catalog,
            festival=festival,
            tabs=tabs(festival.pk, self.tab),
            being_set_up=being_set_up(festival),
            **context,
        )


class FormScreen(Screen):
    template_name = "owner/form.html"
    submit = _("Save")
    done = _("Saved.")

    def get_form(self, data: Any = None) -> Any:
        raise NotImplementedError

    def next_url(self, saved: Any) -> str:
        raise NotImplementedError

    def said_of(self, saved: Any) -> Any:
        return self.done

    def guard(self) -> AbstractContextManager[Any]:
        """What is held while the form reads its row, is checked and is saved."""
        return transaction.atomic()

    def show(self, form: Any, **context: Any) -> HttpResponse:
        context = self.get_context_data(form=form, media=MEDIA + form.media, **context)
        return self.render_to_response(context)

    def get(self, request: HttpRequest, **kwargs: Any) -> HttpResponse:
        return self.show(self.get_form())

    def post(self, request: HttpRequest, **kwargs: Any) -> HttpResponse:
        unsaved = str(_("Nothing was saved. Please see below."))
        try:
            with self.guard():
                form = self.get_form(request.POST)
                if not form.is_valid():
                    raise Objection(unsaved)
                saved = form.save()
        except Refusal as refusal:
            messages.error(request, unsaved)
            return self.show(form, objections=[] if form.errors else [refusal, *refusal.others])
        messages.success(request, self.said_of(saved))
        return redirect(self.next_url(saved))


class FestivalForm(FestivalScreen, FormScreen):
    """A form that is saved under the booking lock."""

    def guard(self) -> AbstractContextManager[Any]:
        return editing(self.catalog.festival.pk, actor=actor_of(self.request))

    def next_url(self, saved: Any) -> str:
        return self.url(self.tab)
