"""A form that is sent twice acts once, whichever view it goes to.

Django masks the CSRF token anew for each page, so the token names the page that a form was on. The
same fields from the same page are a repeat: it waits for the first, and is redirected as that was.
A form that was refused, or answered with anything but a redirect within the site, runs again.
"""

import datetime as dt
import hashlib
import time
from collections.abc import Callable
from typing import Any

from django.db.models import Q
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.template.loader import render_to_string
from django.utils.crypto import salted_hmac
from django.utils.timezone import now

from tenants.middleware import Handler
from tenants.models import Submission

KEPT = dt.timedelta(hours=1)
ABANDONED_AFTER = dt.timedelta(minutes=2)  # its process has died
LOOKS, SECONDS_BETWEEN_LOOKS = 50, 0.1


class ActOnce:
    def __init__(self, get_response: Handler) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        if request.method != "POST":
            return self.get_response(request)
        session = _session_of(request)
        response = self.get_response(request)
        if submission := getattr(request, "submission", None):
            # Signing in or out lives in a cookie, which a repeat would not be given.
            _finish(submission, response.get("Location", "") * (session == _session_of(request)))
        return response

    def process_view(
        self, request: HttpRequest, view: Callable[..., Any], *arguments: Any
    ) -> HttpResponse | None:
        if request.method != "POST" or hasattr(view, "csrf_exempt") or hasattr(view, "acts_once"):
            return None
        if not (token := request.POST.get("csrfmiddlewaretoken")):
            return None
        page = _keyed(request.get_host(), token)
        key = _keyed(page, request.get_full_path(), list(request.POST.lists()), _files(request))
        stale = Q(at__lt=now() - KEPT) | Q(key=key, location="", at__lt=now() - ABANDONED_AFTER)
        Submission.objects.filter(stale).delete()
        for _ in range(LOOKS):
            submission, is_first = Submission.objects.get_or_create(key=key, page=page)
            if is_first:
                request.submission = submission  # type: ignore[attr-defined]
                return None
            if submission.location:
                return HttpResponseRedirect(submission.location, status=303)
            time.sleep(SECONDS_BETWEEN_LOOKS)
        return HttpResponse(render_to_string("still_saving.html"), status=409)


def _finish(submission: Submission, location: str) -> None:
    row = Submission.objects.filter(key=submission.key)
    if not location.startswith("/"):  # another site's page, such as Stripe's, may be good only once
        row.delete()
        return
    row.update(location=location)
    # To do a thing, undo it and do it again from one page is no repeat.
    Submission.objects.filter(page=submission.page).exclude(
        Q(key=submission.key) | Q(location="")
    ).delete()


def _session_of(request: HttpRequest) -> str | None:
    return request.session.session_key if hasattr(request, "session") else None


def _files(request: HttpRequest) -> list[tuple[str, str]]:
    digests = []
    for name in request.FILES:
        for file in request.FILES.getlist(name):
            digest = hashlib.sha256()
            for chunk in file.chunks():
                digest.update(chunk)
            file.seek(0)
            digests.append((name, digest.hexdigest()))
    return digests


def _keyed(*parts: object) -> str:
    """Keyed, as a form may hold a password."""
    return salted_hmac("submission", ascii(parts), algorithm="sha256").hexdigest()[:32]
