"""The terms of a festival and of a day, each beside a worked example."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext_lazy as _

from booking.editing.objections import place_name
from cms.owner.checklist import can_be_paid
from cms.owner.example import worked_example
from cms.owner.forms.terms import DayForm, TermsForm
from cms.owner.views.parts import EditPart
from cms.owner.views.screens import FestivalForm, being_set_up
from festivals.models import Day, Festival


class _WithExample(FestivalForm):
    template_name = "owner/terms.html"

    def fitted(self, form: Any) -> Any:
        if self.catalog.takeaway_only:
            form.leave_out_tables()
        return form

    def example(self, form: Any) -> dict[str, Any] | None:
        day = form.instance if isinstance(form.instance, Day) else None
        if not form.is_bound:
            return worked_example(self.catalog, self.catalog.terms(day.date if day else None), day)
        return worked_example(self.catalog, form.terms(), day) if form.is_valid() else None

    def show(self, form: Any, **context: Any) -> HttpResponse:
        return super().show(form, example=self.example(form), **context)

    def post(self, request: HttpRequest, **kwargs: Any) -> HttpResponse:
        if "example" not in request.GET:
            return super().post(request)
        form = self.get_form(request.POST)
        context = {"example": self.example(form), "form": form}
        return render(request, "owner/parts/example.html", context)


class Terms(_WithExample):
    tab = "terms"

    def get_form(self, data: Any = None) -> Any:
        # Asked here only while there is no way to pay; afterwards they are in the settings.
        asking = "transfer_details" in data if data else not can_be_paid(self.catalog)
        form = TermsForm(
            data,
            instance=Festival.objects.get(pk=self.catalog.festival.pk),
            with_transfers=asking,
            for_user=self.request.user,
        )
        return self.fitted(form)

    def next_url(self, saved: Festival) -> str:
        return self.url("page" if being_set_up(saved) else "terms")

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        days = [
            (place_name(day), self.url("day", day.pk), own)
            for day in self.catalog.days.values()
            if (own := bool(day.deposit_kind) or day.refund_tiers is not None)
            or day.name_zh == "除夕"
        ]
        return super().get_context_data(special_days=days, leads_on=True, **context)


class EditDay(_WithExample, EditPart):
    tab = "tables"
    form_class = DayForm

    def get_form(self, data: Any = None) -> Any:
        return self.fitted(super().get_form(data))

    def get_page_title(self) -> str:
        day = next((d for d in self.catalog.days.values() if d.pk == self.kwargs["pk"]), None)
        return place_name(day) if day else str(_("Day"))
