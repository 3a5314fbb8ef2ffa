"""The restaurant's own settings and outlets."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from booking.editing.editing import editing
from booking.editing.objections import Objection
from cms.owner.forms.restaurant import OutletForm, ProfileForm
from cms.owner.outlets import delete_outlet, why_it_stays
from cms.owner.views.screens import FormScreen, Screen
from cms.staff.access import actor_of
from festivals.countries import country_of
from festivals.models import Festival, Outlet, Profile
from tenants.context import current_restaurant
from tenants.versions import raise_version


class Settings(FormScreen):
    page_title = _("Restaurant")
    template_name = "owner/settings.html"

    def get_form(self, data: Any = None) -> ProfileForm:
        rows = Profile.objects.select_for_update() if data else Profile.objects.all()
        return ProfileForm(data, instance=rows.get(), for_user=self.request.user)

    def next_url(self, saved: Profile) -> str:
        return reverse("owner:settings")

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        return super().get_context_data(outlets=Outlet.objects.all(), **context)


class EditOutlet(FormScreen):
    page_title = _("Address and phone")

    def get_form(self, data: Any = None) -> OutletForm:
        if "pk" in self.kwargs:
            return OutletForm(data, instance=get_object_or_404(Outlet, pk=self.kwargs["pk"]))
        usual = country_of(current_restaurant().country)
        return OutletForm(data, instance=Outlet(time_zone=usual.time_zone))

    @contextmanager
    def guard(self) -> Iterator[None]:
        """A new time zone moves every sitting."""
        festivals = Festival.objects.filter(outlet=self.kwargs.get("pk", 0)).order_by("pk")
        with transaction.atomic(), ExitStack() as stack:
            for pk in festivals.values_list("pk", flat=True):
                stack.enter_context(editing(pk, actor=actor_of(self.request)))
            yield
            raise_version()

    def next_url(self, saved: Outlet) -> str:
        return reverse("owner:settings")


class DeleteOutlet(Screen):
    page_title = _("Delete an outlet")
    template_name = "owner/delete_outlet.html"

    def get(self, request: HttpRequest, pk: int) -> HttpResponse:
        outlet = get_object_or_404(Outlet, pk=pk)
        context = self.get_context_data(outlet=outlet, why=why_it_stays(outlet))
        return self.render_to_response(context)

    def post(self, request: HttpRequest, pk: int) -> HttpResponse:
        try:
            delete_outlet(pk)
        except Objection:
            return self.get(request, pk)
        return redirect("owner:settings")
