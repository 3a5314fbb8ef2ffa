"""The owner's list of staff."""

from django.core.exceptions import ValidationError
from django.db.models import Exists, OuterRef
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django_otp.plugins.otp_totp.models import TOTPDevice
from wagtail.admin import messages

from cms import twostep
from cms.staff import members
from cms.staff.access import name_of, requires
from cms.staff.forms import InviteForm, RoleForm
from cms.staff.mail import send_password_link
from cms.staff.roles import MANAGE_RESTAURANT, Role, role_of
from festivals.models import Outlet
from tenants.jobs.queue import enqueue_once


@requires(MANAGE_RESTAURANT)
def people(request: HttpRequest) -> HttpResponse:
    form = InviteForm(request.POST or None, initial={"role": Role.DESK})
    if form.is_valid():
        try:
            invited = members.invite(**form.cleaned_data)
        except ValidationError as error:
            form.add_error("email", error)
        else:
            messages.success(request, _("%(email)s is invited.") % {"email": invited.email})
            return redirect("staff_people")
    devices = TOTPDevice.objects.filter(user=OuterRef("pk"), confirmed=True)
    everyone = (
        members.members()
        .annotate(two_step=Exists(devices))
        .prefetch_related("groups", "postings__outlet")
    )
    rows = [(each, role_of(each)) for each in everyone]
    return render(request, "staff/people.html", {"form": form, "rows": rows})


@requires(MANAGE_RESTAURANT)
def person(request: HttpRequest, pk: int) -> HttpResponse:
    member, action = get_object_or_404(members.members(), pk=pk), request.POST.get("action")
    held = {"role": role_of(member), "outlets": Outlet.objects.filter(postings__user=member)}
    form = RoleForm(request.POST if action == "role" else None, initial=held)
    done = ""
    try:
        if form.is_valid():
            members.change_role(member, **form.cleaned_data)
            done = _("The role of %(name)s is saved.")
        elif action == "remove":
            members.remove(member)
            done = _("%(name)s can no longer sign in.")
        elif action == "link":
            enqueue_once(send_password_link, user_id=member.pk)
            done = _("A new link is on its way to %(name)s.")
        elif action == "two_step" and member != request.user:
            twostep.turn_off(member)
            done = _("Two-step sign-in is off for %(name)s.")
    except ValidationError as error:
        messages.error(request, error.messages[0])
    if done:
        messages.success(request, done % {"name": name_of(member)})
        return redirect("wagtailadmin_home" if member == request.user else "staff_people")
    context = {
        "form": form,
        "person": member,
        "name": name_of(member),
        "two_step": member != request.user and twostep.device_of(member),
    }
    return render(request, "staff/person.html", context)
