"""The middleware that is about serving, not about the product."""

from functools import cache

from django.conf import settings
from django.core.handlers.exception import convert_exception_to_response
from django.http import HttpRequest, HttpResponse, HttpResponseNotFound
from django.utils import translation
from django.utils.csp import CSP
from django.utils.module_loading import import_string
from django.views.decorators.csp import csp_override
from whitenoise.middleware import WhiteNoiseMiddleware

from deploy.http.urls.machines import MACHINE_PATHS
from tenants.addresses import is_trusted_proxy
from tenants.middleware import Handler


def answer_machines(get_response: Handler) -> Handler:
    """Proxies and monitors call by address and without HTTPS, so theirs is answered on any host."""

    def middleware(request: HttpRequest) -> HttpResponse:
        return MACHINE_PATHS.get(request.path, get_response)(request)

    return middleware


def trust_proxies(get_response: Handler) -> Handler:
    """Believe that a request came by HTTPS only if one of our proxies says so."""

    def middleware(request: HttpRequest) -> HttpResponse:
        meta = request.META
        if "HTTP_X_FORWARDED_PROTO" in meta and not is_trusted_proxy(meta.get("REMOTE_ADDR", "")):
            del meta["HTTP_X_FORWARDED_PROTO"]
        return get_response(request)

    return middleware


@cache
def _whitenoise() -> Handler:
    """Made once: it lists every file, and Wagtail builds the middleware anew for each preview."""
    serve: Handler = WhiteNoiseMiddleware(lambda request: HttpResponseNotFound())
    return serve


def static_files(get_response: Handler) -> Handler:
    prefix = str(settings.STATIC_URL)

    def middleware(request: HttpRequest) -> HttpResponse:
        return (_whitenoise() if request.path.startswith(prefix) else get_response)(request)

    return middleware


def allow_admin_inline(get_response: Handler) -> Handler:
    """Wagtail's admin needs inline scripts and styles, and the desk's forms lead to WhatsApp."""
    inline = {name: [CSP.SELF, CSP.UNSAFE_INLINE] for name in ("script-src", "style-src")}
    chats = ["https://wa.me", "https://*.whatsapp.com", "whatsapp:"]  # each redirects to the next
    forms = {"form-action": [*settings.SECURE_CSP["form-action"], *chats]}
    in_admin: Handler = csp_override({**settings.SECURE_CSP, **inline, **forms})(get_response)

    def middleware(request: HttpRequest) -> HttpResponse:
        return (in_admin if request.path.startswith("/admin/") else get_response)(request)

    return middleware


def staff_only(get_response: Handler) -> Handler:
    """Run STAFF_MIDDLEWARE for staff screens and Wagtail's previews, and spare guests its cost."""
    for_staff = get_response
    for name in reversed(settings.STAFF_MIDDLEWARE):
        for_staff = convert_exception_to_response(import_string(name)(for_staff))  # type: ignore[assignment]
    paths = settings.STAFF_PATHS

    def middleware(request: HttpRequest) -> HttpResponse:
        if not (request.path.startswith(paths) or getattr(request, "is_dummy", False)):
            return get_response(request)
        # Or the thread would keep this person's language for the guest whom it serves next.
        with translation.override(translation.get_language()):
            return for_staff(request)

    return middleware
