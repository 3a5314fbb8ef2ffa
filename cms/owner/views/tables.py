"""The grid: every day's tables, against sittings and seatings, on one screen."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _
from wagtail.admin import messages

from booking.editing.cells import Sheet, save_grid
from booking.editing.objections import refuse_if
from cms.owner.forms.grid import GridForm, HoursForm
from cms.owner.grid import GridRows
from cms.owner.views.screens import FestivalScreen, being_set_up, fresh_catalog
from cms.staff.access import actor_of
from festivals.refusals import Refusal


class Tables(FestivalScreen):
    tab = "tables"
    template_name = "owner/tables.html"

    def show(self, typed: Mapping[str, Any], objections: Sequence[Refusal] = ()) -> HttpResponse:
        context = self.get_context_data(
            grid=GridRows(self.catalog, typed, objections),
            hours_form=HoursForm(),
            objections=objections,
            unsaved=bool(typed),
        )
        return self.render_to_response(context)

    def get(self, request: HttpRequest) -> HttpResponse:
        return self.show({})

    def post(self, request: HttpRequest) -> HttpResponse:
        festival = self.catalog.festival
        form = GridForm(request.POST, Sheet(self.catalog))
        try:
            refuse_if(form.objections)
            save_grid(festival.pk, counts=form.counts, hours=form.hours, actor=actor_of(request))
        except Refusal as refusal:
            self.catalog = fresh_catalog(festival.pk)
            messages.error(request, _("Nothing was saved. Please see below."))
            return self.show(request.POST, [refusal, *refusal.others])
        messages.success(request, _("Your tables are saved."))
        if "continue" in request.POST and being_set_up(festival):
            return redirect(self.url("menus"))
        return redirect(self.url("tables"))
