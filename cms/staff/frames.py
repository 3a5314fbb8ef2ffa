"""Room on the interpreter's stack for templates, which call deeply and often.

CPython keeps frames in 16 kB chunks, and unmaps a chunk as soon as it is empty. A template's loop
that straddles two maps one anew for each variable, which can double the cost of a long list.
"""

from django.http import HttpRequest, HttpResponse

from tenants.middleware import Handler

# A frame of just over 64 kB is given a chunk of 128 kB, and the rest serves the calls below it.
_WORDS = 8200


def make_room(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        return get_response(request)

    middleware.__code__ = middleware.__code__.replace(co_stacksize=_WORDS)
    return middleware
