"""What a restaurant's host serves. A festival's slug matches almost anything, so it comes last."""

from django.urls import URLPattern, URLResolver, include, path, re_path
from wagtail.admin import urls as admin_urls
from wagtail.utils.urlpatterns import decorate_urlpatterns

from booking.actions.whatsapp.webhook import whatsapp_webhook
from cms.privacy.views import notice
from cms.staff.malformed import refusing_malformed
from tenants.storage import serve_rendition

urlpatterns: list[URLPattern | URLResolver] = [
    path("admin/", include("cms.staff.urls")),
    path("admin/", include(decorate_urlpatterns(admin_urls.urlpatterns, refusing_malformed))),
    re_path(r"^media/(?P<slug>[-a-z0-9]+)/images/(?P<name>\w[-\w.]{0,99})$", serve_rendition),
    path("whatsapp/webhook", whatsapp_webhook),
    path("privacy/", notice, name="privacy"),
    path("", include("webmcp.urls")),
    path("", include("cms.guest.urls")),
]

handler400 = "cms.guest.views.errors.bad_request"
handler403 = "cms.guest.views.errors.forbidden"
handler404 = "cms.guest.views.errors.not_found"
handler500 = "cms.guest.views.errors.server_error"
