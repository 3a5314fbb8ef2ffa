"""Host routing: each request runs inside the restaurant that its host names."""

from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseNotFound, HttpResponseRedirect
from django.http.request import split_domain_port

from tenants.context import entered
from tenants.directory import directory

Handler = Callable[[HttpRequest], HttpResponse]


def acts_once[View: Callable[..., HttpResponse]](view: View) -> View:
    """For a busy view that knows a repeated form by itself, and is spared the queries for that."""
    view.acts_once = True  # type: ignore[attr-defined]
    return view


def not_found() -> HttpResponse:
    return HttpResponseNotFound("Not found\n", content_type="text/plain")


def route_by_host(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        # Wagtail's preview makes up a request whose host may be anyone's.
        if getattr(request, "is_dummy", False):
            return get_response(request)

        host, _port = split_domain_port(request.META.get("HTTP_HOST", ""))
        if host == settings.PLATFORM_DOMAIN:
            request.urlconf = settings.PLATFORM_URLCONF
            with entered(None):
                return get_response(request)

        route = directory.route(host)
        if route is None:
            return not_found()
        if route.retired:
            # Not permanent, or browsers would go round in a circle if the name were used again.
            moved = route.restaurant.url(request.get_full_path())
            return HttpResponseRedirect(moved, preserve_request=True)
        with entered(route.restaurant):
            response = get_response(request)
        if route.origin_trial_token:
            response["Origin-Trial"] = route.origin_trial_token
        return response

    return middleware
