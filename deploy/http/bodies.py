"""What holds for every request's body, before any view reads it."""

from django.core.exceptions import RequestDataTooBig
from django.http import HttpRequest, HttpResponse

from tenants.middleware import Handler

MOST_BYTES = 45_000_000  # as in the Caddyfile


def limit_bodies(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        # Django would write an upload of any size to disk before a view could refuse it.
        length = str(request.META.get("CONTENT_LENGTH"))
        if length.isdecimal() and float(length) > MOST_BYTES:
            raise RequestDataTooBig
        # Our pages are UTF-8. Some other charsets decode to text that cannot be stored or shown.
        if request.encoding:
            request.encoding = "utf-8"
        return get_response(request)

    return middleware
