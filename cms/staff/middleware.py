"""What holds for every admin screen, Wagtail's own included."""

from urllib.parse import urlencode

from django.contrib.auth.models import User
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from wagtail.admin.auth import permission_denied

from cms import twostep
from cms.staff.routes import CLOSED, PUBLIC, rule_for
from festivals.countries import country_of
from festivals.models import Outlet
from tenants.context import current_restaurant, current_restaurant_or_none
from tenants.middleware import Handler
from tenants.versions import per_version

_BEFORE_THE_CODE = ("code/", "logout/")


def guard_admin(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        if not (request.path.startswith("/admin/") and current_restaurant_or_none()):
            return get_response(request)
        path = request.path.removeprefix("/admin/")
        rule = rule_for(path)
        if rule == CLOSED:
            raise Http404
        if rule == PUBLIC or not isinstance(user := request.user, User):
            return get_response(request)  # Wagtail sends an outsider to sign in
        if path not in _BEFORE_THE_CODE and owes_code(user):
            query = urlencode({"next": request.get_full_path()})
            return redirect(f"{reverse('staff_code')}?{query}")
        if rule and not user.has_perm(rule):
            refusal: HttpResponse = permission_denied(request)
            return refusal
        if profile := getattr(user, "wagtail_userprofile", None):
            profile.current_time_zone = _time_zone()  # Wagtail shows and reads times in this
        return get_response(request)

    return middleware


def owes_code(user: User) -> bool:
    return not user.is_verified() and twostep.device_of(user) is not None  # type: ignore[attr-defined]


@per_version
def _time_zone() -> str:
    outlet = Outlet.objects.first()
    return outlet.time_zone if outlet else country_of(current_restaurant().country).time_zone
