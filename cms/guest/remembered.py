"""The details that a guest typed into a review that failed, kept for their next try.

They stay in the guest's own browser: a review's address may be known to an agent or a relative.
"""

from urllib.parse import urlencode

from django.http import HttpRequest, HttpResponse, QueryDict

_COOKIE = "details"
_SECONDS = 30 * 60
_LONGEST = {"name": 120, "phone": 40, "email": 254, "whatsapp": 5}


def recalled(request: HttpRequest) -> QueryDict:
    return QueryDict(request.get_signed_cookie(_COOKIE, "", max_age=_SECONDS))


def remembering(request: HttpRequest, response: HttpResponse) -> HttpResponse:
    """Keep the details that this request sent, if it sent any."""
    typed = {name: request.POST.get(name, "")[:most] for name, most in _LONGEST.items()}
    if any(typed.values()):
        response.set_signed_cookie(
            _COOKIE,
            urlencode(typed, errors="replace")[:3500],
            max_age=_SECONDS,
            secure=request.is_secure(),
            httponly=True,
            samesite="Lax",
        )
    return response


def forgetting(request: HttpRequest, response: HttpResponse) -> HttpResponse:
    if _COOKIE in request.COOKIES:
        response.delete_cookie(_COOKIE)
    return response
