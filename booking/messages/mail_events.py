"""The webhook at which a mail provider says what became of each mail."""

import uuid
from contextlib import suppress
from typing import Any

from django.conf import settings
from django.core.exceptions import SuspiciousOperation
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest
from django.utils.module_loading import import_string
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST

from booking.messages.records import report
from booking.models import Message
from tenants.context import entered
from tenants.middleware import not_found
from tenants.models import Restaurant

State = Message.State

# By Anymail's names. A deferred mail is still being tried, and opens and clicks are not kept.
_STATES = {
    "delivered": State.DELIVERED,
    "bounced": State.BOUNCED,
    "rejected": State.BOUNCED,
    "failed": State.BOUNCED,
    "complained": State.SPAM,
}


@csrf_exempt
@require_POST
def mail_events(request: HttpRequest) -> HttpResponse:
    provider = settings.MAIL_PROVIDER
    if not (provider and settings.ANYMAIL["WEBHOOK_SECRET"]):
        return not_found()
    reader = import_string(f"anymail.webhooks.{provider}.{provider.title()}TrackingWebhookView")()
    try:
        reader.run_validators(request)
        events = reader.parse_events(request)
    except SuspiciousOperation, ValueError, LookupError, TypeError, AttributeError, RecursionError:
        return HttpResponseBadRequest("This is not the provider's own event.\n", "text/plain")
    for event in events:
        _follow(event)
    return HttpResponse()


def _follow(event: Any) -> None:
    """The provider also reports on mail to staff, and on any other mail of that account."""
    with suppress(KeyError, TypeError, ValueError, Restaurant.DoesNotExist):
        state, key = _STATES[event.event_type], uuid.UUID(str(event.metadata["message"]))
        with entered(Restaurant.objects.get(pk=int(event.metadata["restaurant"]), ready=True)):
            report(key, state)
