"""What the platform's own host serves."""

from django.urls import URLPattern, URLResolver, include, path
from django.views.generic import RedirectView

from booking.actions.stripe.webhooks import stripe_webhook
from booking.messages.mail_events import mail_events
from cms.guest.views.finding import tables
from webmcp.urls import of_the_platform

urlpatterns: list[URLPattern | URLResolver] = [
    path("stripe/webhook", stripe_webhook),
    path("mail/events", mail_events),
    path("", RedirectView.as_view(pattern_name="console:restaurants")),
    path("tables/", tables, name="tables"),
    path("", include(of_the_platform)),
    path("console/", include("cms.console.urls")),
]

handler404 = "cms.console.views.not_found"
