"""Wagtail's page editor, fitted into its festival. The rest of the page tree is left out."""

from typing import Any

from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils import timezone
from django.utils.functional import cached_property
from wagtail.admin.ui.components import MediaContainer
from wagtail.admin.views.pages.edit import EditView
from wagtail.admin.views.pages.revisions import RevisionsRevertView
from wagtail.admin.views.pages.unpublish import UnpublishView
from wagtail.admin.viewsets.pages import PageViewSet
from wagtail.models import Page

from cms.owner.checklist import obstacles
from cms.owner.models import FestivalPage
from cms.owner.publishing import plan_publishing
from cms.owner.views.menus import calm
from cms.owner.views.screens import (
    MEDIA,
    being_set_up,
    festival_url,
    fresh_catalog,
    rendered,
    tabs,
    trail,
)


def open_editor(request: HttpRequest, festival_id: int) -> HttpResponse:
    page = get_object_or_404(FestivalPage, festival=festival_id)
    return redirect("wagtailadmin_pages:edit", page.pk)


def instead_of_the_tree(request: HttpRequest, parent_page_id: int = 0) -> HttpResponse:
    page = FestivalPage.objects.filter(pk=parent_page_id).first()
    return redirect(festival_url("festival", page.festival_id) if page else "owner:festivals")


class EditPage(EditView):
    def dispatch(self, request: HttpRequest, page_id: int, **kwargs: Any) -> HttpResponse:
        festival_id = FestivalPage.objects.values_list("festival", flat=True).get(pk=page_id)
        self.catalog = fresh_catalog(festival_id)
        with timezone.override(self.catalog.outlet.zone):
            return rendered(super().dispatch(request, page_id, **kwargs))

    def get_template_names(self) -> list[str]:
        return ["owner/page_editor.html"]

    def get_breadcrumbs_items(self) -> list[dict[str, object]]:
        return trail(self.catalog.festival, "page")

    def get_header_more_buttons(self) -> list[Any]:
        return []

    def get_side_panels(self) -> MediaContainer:
        panels = calm(super().get_side_panels())
        # Of the status panel, keep publishing and its schedule; not privacy, locks or usage.
        kept = panels[0].get_status_templates({})[:1]
        panels[0].get_status_templates = lambda context: kept
        return panels

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        context = super().get_context_data(**context)
        context["media"] += MEDIA
        festival = self.catalog.festival
        return context | {
            "tabs": tabs(festival.pk, "page"),
            "obstacles": [] if festival.published else obstacles(self.catalog),
        }

    @transaction.atomic
    def publish_action(self) -> HttpResponse:
        response: HttpResponse = super().publish_action()
        plan_publishing(self.page)
        return response

    def redirect_away(self) -> HttpResponse:
        festival = self.catalog.festival
        first_time = being_set_up(festival) and fresh_catalog(festival.pk).festival.published
        return redirect(festival_url("share" if first_time else "festival", festival.pk))


class RevertPage(EditPage, RevisionsRevertView):
    def get_object(self) -> Page:
        if self.previous_revision is None:  # Wagtail takes revision 0 for "none given"
            raise Http404
        return super().get_object()


class TakeDown(UnpublishView):
    template_name = "owner/take_down.html"
    usage_url_name = None


class FestivalPages(PageViewSet):
    model = FestivalPage
    name = "festival_pages"
    edit_view_class = EditPage
    revisions_revert_view_class = RevertPage
    unpublish_view_class = TakeDown

    @cached_property
    def views(self) -> dict[str, Any]:
        kept = ("edit", "preview_on_edit", "view_draft", "unpublish", "history", "revisions_")
        return {name: view for name, view in super().views.items() if name.startswith(kept)}


class OtherPages(PageViewSet):
    """The root of the tree. A view that is not named here answers 404."""

    name = "other_pages"
    parent_models = [Page]
    views = {"index": instead_of_the_tree}
