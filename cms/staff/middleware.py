"""What holds for every admin screen, Wagtail's own included."""

from typing import Any, cast
from urllib.parse import urlencode

from django.contrib.auth.models import User
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from wagtail.admin.auth import permission_denied

from cms import twostep
from cms.staff.outlets import limit_of
from cms.staff.routes import CLOSED, PUBLIC, reaches_every_outlet, rule_for
from festivals.countries import country_of
from festivals.models import Outlet
from tenants.context import current_restaurant, current_restaurant_or_none
from tenants.middleware import Handler
from tenants.versions import per_version
from tenants.visibility import limited_to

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
        limit = limit_of(user)
        if (rule and not user.has_perm(rule)) or (limit and reaches_every_outlet(path)):
            refusal: HttpResponse = permission_denied(request)
            return refusal
        with limited_to(limit):
            if profile := getattr(user, "wagtail_userprofile", None):
                profile.current_time_zone = _time_zone()  # Wagtail shows and reads times in this
            response: Any = get_response(request)
            if limit and response.streaming:  # or it would be written once the limit is lifted
                response.streaming_content = list(response.streaming_content)
        return cast(HttpResponse, response)

    return middleware


def owes_code(user: User) -> bool:
    return not user.is_verified() and twostep.device_of(user) is not None  # type: ignore[attr-defined]


@per_version
def _time_zone() -> str:
    outlet = Outlet.objects.first()
    return outlet.time_zone if outlet else country_of(current_restaurant().country).time_zone
