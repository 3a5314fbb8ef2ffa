"""Set menus, as Wagtail snippets that belong to a festival, and the screen that lists them."""

from typing import Any

from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import path, reverse
from django.utils.translation import gettext_lazy as _
from django.views.generic import RedirectView
from wagtail.admin import messages
from wagtail.admin.ui.components import MediaContainer
from wagtail.admin.widgets import Button
from wagtail.snippets.views import snippets

from booking.editing.editing import lock_festival
from booking.stock.availability import add_ons_used
from cms.guest.previews import preview_set
from cms.owner.copying import menu_like
from cms.owner.forms.fields import whole_number
from cms.owner.forms.menu import menu_panels
from cms.owner.views.screens import (
    MEDIA,
    FestivalScreen,
    being_set_up,
    festival_url,
    fresh_catalog,
    tabs,
    trail,
)
from festivals.models import Festival, SetMenu
from festivals.sets import A_LA_CARTE
from tenants.versions import raise_version

NAMESPACE = "owner_sets"


def preview(request: HttpRequest, menu: SetMenu) -> HttpResponse:
    return preview_set(request, fresh_catalog(menu.festival_id), menu)


def calm(side_panels: Any) -> MediaContainer:
    """Wagtail's checks are of markup, which an owner neither writes nor can mend."""
    return MediaContainer(panel for panel in side_panels if panel.name != "checks")


class Menus(FestivalScreen):
    tab = "menus"
    template_name = "owner/menus.html"

    def get(self, request: HttpRequest) -> HttpResponse:
        catalog = self.catalog
        menus, add_ons = list(catalog.festival.menus.all()), catalog.festival.add_ons.in_bulk()
        if not (menus or add_ons or catalog.a_la_carte) and being_set_up(catalog.festival):
            return redirect(f"{NAMESPACE}:add", catalog.festival.pk)
        ordered = add_ons_used(add_ons)
        dates = [date for date in catalog.days if catalog.served(A_LA_CARTE.key, date)]
        context = self.get_context_data(
            a_la_carte_days=len(dates),
            menus=[(menu, catalog.money(menu.price)) for menu in menus],
            add_ons=[(a, catalog.money(a.price), ordered.get(pk, 0)) for pk, a in add_ons.items()],
        )
        return self.render_to_response(context)


class _Editor:
    """What the views that add and edit a set have in common."""

    festival: Festival

    def get_template_names(self) -> list[str]:
        return ["owner/set_editor.html"]

    def get_breadcrumbs_items(self: Any) -> list[dict[str, object]]:
        return trail(self.festival, "menus", self.get_page_subtitle())

    def get_side_panels(self) -> MediaContainer:
        return calm(super().get_side_panels())  # type: ignore[misc]

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        context = super().get_context_data(**context)  # type: ignore[misc]
        context["media"] += MEDIA
        return context | {"tabs": tabs(self.festival.pk, "menus")}

    @transaction.atomic
    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        """Under the lock, the short code cannot come into use between its check and its change."""
        lock_festival(self.festival.pk)
        stored = SetMenu.objects.filter(pk=kwargs.get("pk", 0)).values_list("key", flat=True)
        before = stored.first()
        response: HttpResponse = super().post(request, *args, **kwargs)  # type: ignore[misc]
        if before and before != (after := stored.get()):
            for seating in self.festival.seatings.filter(only_sets__contains=[before]):
                seating.only_sets = [after if key == before else key for key in seating.only_sets]
                seating.save(update_fields=["only_sets"])
            raise_version()
        return response

    def get_success_url(self: Any) -> str:
        if self.action != "publish":
            return str(self.get_edit_url())
        first = being_set_up(self.festival) and self.festival.menus.count() == 1
        return festival_url("terms" if first else "menus", self.festival.pk)

    def get_success_buttons(self) -> list[Any]:
        url = reverse(f"{NAMESPACE}:add", args=[self.festival.pk])
        return [messages.button(url, _("Add another set menu"))]


class AddSet(_Editor, snippets.CreateView):
    def setup(self, request: HttpRequest, festival_id: int) -> None:
        self.festival = get_object_or_404(Festival, pk=festival_id)
        super().setup(request)

    def get_page_subtitle(self) -> str:
        return str(_("New set menu"))

    def get_initial_form_instance(self) -> SetMenu:
        if like := whole_number(self.request.GET.get("like", ""), 999_999):
            model = get_object_or_404(self.festival.menus, pk=like).get_latest_revision_as_object()
            return menu_like(model, key="", live=False)
        return SetMenu(festival=self.festival)

    def get_add_url(self) -> str:
        return reverse(self.add_url_name, args=[self.festival.pk])

    def get_preview_url(self) -> str:
        return reverse(self.preview_url_name, args=[self.festival.pk])


class EditSet(_Editor, snippets.EditView):
    @property
    def festival(self) -> Festival:  # type: ignore[override]
        return self.live_object.festival

    def get_page_subtitle(self) -> str:
        return str(self.object.title.for_staff())

    def get_header_more_buttons(self) -> list[Button]:
        pk, add = self.object.pk, reverse(f"{NAMESPACE}:add", args=[self.festival.pk])
        return [
            Button(_("Copy"), f"{add}?like={pk}", icon_name="copy"),
            Button(_("Delete"), festival_url("delete_set", self.festival.pk, pk), icon_name="bin"),
        ]


class PreviewNewSet(snippets.PreviewOnCreateView):
    def get_object(self) -> SetMenu:
        return SetMenu(festival=get_object_or_404(Festival, pk=self.kwargs["festival_id"]))


class WithdrawSet(snippets.UnpublishView):
    def get_next_url(self) -> str:
        return festival_url("menus", self.object.festival_id)


class SetHistory(snippets.HistoryView):
    def get_breadcrumbs_items(self) -> list[dict[str, object]]:
        return trail(self.object.festival, "menus", self.get_header_title())


class SetMenus(snippets.SnippetViewSet):
    model = SetMenu
    icon = "list-ol"
    admin_url_namespace = NAMESPACE
    base_url_path = "festivals/sets"
    menu_item_is_registered = True  # each festival lists its own
    copy_view_enabled = False
    edit_handler = menu_panels()
    add_view_class = AddSet
    edit_view_class = EditSet
    preview_on_add_view_class = PreviewNewSet
    unpublish_view_class = WithdrawSet
    history_view_class = SetHistory

    def get_common_view_kwargs(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_common_view_kwargs(usage_url_name=None, delete_url_name=None, **kwargs)

    def register_chooser_viewset(self) -> None:
        """Nothing chooses a set."""

    def get_urlpatterns(self) -> list[Any]:
        replaced = {"list", "list_results", "add", "preview_on_add", "delete", "usage"}
        return [
            path("", RedirectView.as_view(pattern_name="owner:festivals"), name="list"),
            path("add/<int:festival_id>/", self.add_view, name="add"),
            path("add/<int:festival_id>/preview/", self.preview_on_add_view, name="preview_on_add"),
            *(each for each in super().get_urlpatterns() if each.name not in replaced),
        ]
