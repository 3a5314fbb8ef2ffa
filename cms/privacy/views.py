"""The notice that guests read, and the owner's Privacy screen."""

import tempfile
from collections.abc import Callable
from functools import partial
from typing import IO, Any

from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.timezone import now
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST, require_safe
from wagtail.admin import messages

from booking import erasure
from cms.guest.pages import page_html
from cms.privacy import export
from cms.privacy.forms import GuestForm, RetentionForm
from cms.privacy.guests_copy import write_guests_copy
from cms.privacy.models import Retention
from cms.privacy.retention import first_day_kept
from cms.staff.access import actor_of, requires
from cms.staff.roles import MANAGE_RESTAURANT
from festivals.models import Outlet, Profile
from festivals.phones import phone_text
from tenants.context import current_restaurant
from tenants.versions import per_version, raise_version


@require_safe
def notice(request: HttpRequest) -> HttpResponse:
    return HttpResponse(_notice())


@per_version
def _notice() -> str:
    outlet = Outlet.objects.first()
    return page_html(
        "privacy/notice",
        None,
        profile=Profile.objects.get(),
        phone=phone_text(outlet.phone) if outlet else "",
        months=Retention.objects.get().months,
    )


@requires(MANAGE_RESTAURANT)
def settings(request: HttpRequest) -> HttpResponse:
    form = RetentionForm(request.POST or None, instance=Retention.objects.get())
    if form.is_valid():
        form.save()
        raise_version()
        saved = _("Saved. Guests whose sitting was before %(date)s will be erased within a day.")
        messages.success(request, saved % {"date": first_day_kept(form.instance.months)})
        return redirect("privacy:settings")
    return render(request, "privacy/settings.html", {"retention": form, "finder": GuestForm()})


@requires(MANAGE_RESTAURANT)
def guest(request: HttpRequest) -> HttpResponse | FileResponse:
    """Asked for by POST, which keeps a guest's phone out of addresses and a browser's history."""
    finder = GuestForm(request.POST or None)
    context: dict[str, Any] = {"finder": finder}
    if finder.is_valid():
        records = erasure.records_of(finder.cleaned_data["guest"])
        ticked = _ticked(request, records)
        if "copy" in request.POST and any(ticked):
            return _zip("guest.zip", partial(write_guests_copy, ticked))
        if "copy" in request.POST:
            messages.error(request, _("Tick what the copy is to cover."))
        if "erase" in request.POST:
            _erase(request, ticked)
        context |= {
            "reservations": list(records.reservations),
            "families": list(records.families),
            "waitlist": list(records.waitlist.select_related("slot__day_sitting__day")),
        }
    return render(request, "privacy/guest.html", context)


def _ticked(request: HttpRequest, records: erasure.Records) -> erasure.Records:
    def among(rows: Any, name: str) -> Any:
        ticks = request.POST.getlist(name)
        return rows.filter(
            pk__in=[pk for pk in rows.values_list("pk", flat=True) if str(pk) in ticks]
        )

    return erasure.Records(*map(among, records, records._fields, strict=True))


def _erase(request: HttpRequest, ticked: erasure.Records) -> None:
    reservation_ids, entry_ids, family_ids = (
        list(rows.values_list("pk", flat=True)) for rows in ticked
    )
    actor = actor_of(request)
    if count := erasure.erase(
        reservation_ids=reservation_ids, entry_ids=entry_ids, family_ids=family_ids, actor=actor
    ):
        done = ngettext("%(count)s record is erased.", "%(count)s records are erased.", count)
        messages.success(request, done % {"count": count})
    elif not reservation_ids:
        messages.error(request, _("Nothing was erased. Tick what is to go."))
    if kept := ", ".join(ticked.reservations.values_list("reference", flat=True)):
        messages.error(request, _("Still needed, and not erased: %(kept)s") % {"kept": kept})


@requires(MANAGE_RESTAURANT)
@require_POST
def everything(request: HttpRequest) -> FileResponse:
    return _zip(f"{current_restaurant().slug}-{now():%Y-%m-%d}.zip", export.write_everything)


def _zip(name: str, write: Callable[[IO[bytes]], None]) -> FileResponse:
    file = tempfile.TemporaryFile()  # noqa: SIM115  the response closes it
    write(file)
    file.seek(0)
    return FileResponse(file, as_attachment=True, filename=name)
