"""Adding, editing and deleting a festival's days, sittings, seatings and add-ons."""

from typing import Any

from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from wagtail.admin import messages

from booking.editing.removal import Part, objections_to_removing, remove
from cms.owner.forms.a_la_carte import ALaCarteForm
from cms.owner.forms.seasons import AddDaysForm
from cms.owner.models import FestivalPage
from cms.owner.views.screens import FestivalForm, FestivalScreen
from festivals.models import ALaCarte, Festival
from festivals.refusals import Refusal


class EditPart(FestivalForm):
    """With no `pk` in its address, it adds one."""

    form_class: Any = None

    def get_form(self, data: Any = None) -> Any:
        model, festival = self.form_class._meta.model, self.catalog.festival
        if "pk" not in self.kwargs:
            return self.form_class(data, instance=model(festival=festival))
        row = get_object_or_404(model, festival=festival, pk=self.kwargs["pk"])
        return self.form_class(data, instance=row)

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        delete_url = f"{self.request.path}delete/" if "pk" in self.kwargs else ""
        return super().get_context_data(delete_url=delete_url, **context)


class AddDays(FestivalForm):
    page_title = _("Add days")
    tab = "tables"

    def get_form(self, data: Any = None) -> AddDaysForm:
        return AddDaysForm(data, catalog=self.catalog)


class EditALaCarte(FestivalForm):
    page_title = _("À la carte tables")
    tab = "menus"
    lead = _(
        "Guests book a table with no set, and order when they come. It is one of the same tables "
        "that you sell with sets. Untick every day to stop."
    )

    def get_form(self, data: Any = None) -> ALaCarteForm:
        festival = self.catalog.festival
        row = ALaCarte.objects.filter(festival=festival).first()
        return ALaCarteForm(data, instance=row or ALaCarte(festival_id=festival.pk))


class Delete(FestivalScreen):
    page_title = _("Delete")
    template_name = "owner/delete.html"
    model: Any = Festival

    def part(self) -> Part:
        if self.model is Festival:
            return Festival.objects.get(pk=self.catalog.festival.pk)
        return get_object_or_404(self.model, festival=self.catalog.festival, pk=self.kwargs["pk"])

    def get(self, request: HttpRequest) -> HttpResponse:
        part = self.part()
        context = self.get_context_data(
            part=part,
            kind=part._meta.model_name,
            objections=objections_to_removing(part),
            back=self.url(self.tab),
        )
        return self.render_to_response(context)

    def post(self, request: HttpRequest) -> HttpResponse:
        part = self.part()
        try:
            with transaction.atomic():
                if isinstance(part, Festival):
                    for page in FestivalPage.objects.filter(festival=part):
                        page.delete()
                remove(part)
        except Refusal:
            return self.get(request)
        messages.success(request, _("%(name)s was deleted.") % {"name": part.title.for_staff()})
        return redirect(
            reverse("owner:festivals") if self.model is Festival else self.url(self.tab)
        )
