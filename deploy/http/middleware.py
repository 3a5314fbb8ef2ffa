"""The middleware that is about serving, not about the product."""

from functools import cache

from django.conf import settings
from django.core.handlers.exception import convert_exception_to_response
from django.http import HttpRequest, HttpResponse, HttpResponseNotFound
from django.utils import translation
from django.utils.module_loading import import_string
from whitenoise.middleware import WhiteNoiseMiddleware

from cms.guest.stylesheet import stylesheet_source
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


def content_security_policy(get_response: Handler) -> Handler:
    """Allow nothing from elsewhere, and nothing inline outside Wagtail's admin, which needs it."""
    # Browsers apply form-action to the redirect that follows a form, as to Checkout.
    stripe = settings.STRIPE_API_BASE or "https://*.stripe.com"
    common = (
        "default-src 'self'; img-src 'self' data: blob:; object-src 'none'; base-uri 'self'; "
        f"frame-ancestors 'self'; form-action 'self' {stripe}"
    )
    strict = f"{common}; style-src 'self' {stylesheet_source()}"
    admin = f"{common}; script-src 'self' 'unsafe-inline'; style-src 'self' 'unsafe-inline'"

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        policy = admin if request.path.startswith("/admin/") else strict
        response.headers.setdefault("Content-Security-Policy", policy)
        return response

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
