"""The family link, which only shows a booking."""

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from booking.guests.links import family_url
from booking.guests.lookup import by_family_token
from booking.messages.calendar import family_event
from booking.models import Status
from booking.stock.purchases import bought
from cms.guest.pages import page, part, private_view
from cms.guest.showcase import share_image
from cms.guest.summary import party_text
from festivals.catalog import Catalog
from festivals.refusals import Code, Refusal
from festivals.text import Text, listed

_OFF = (Status.CANCELLED, Status.EXPIRED)


@require_safe
@private_view
def card(request: HttpRequest, _: Catalog, token: str) -> HttpResponse:
    """Its template is given no booking, so that it cannot show more of one than is named here.

    Not even the reference: relatives know the host's phone, and the two together open the booking.
    """
    reservation = by_family_token(token)
    catalog, when, quote = reservation.catalog, reservation.when, bought(reservation)
    off = reservation.current_status in _OFF
    rooms = dict.fromkeys(catalog.seatings[table.seating].title for table in quote.tables)
    return page(
        request,
        "family",
        catalog,
        off=off,
        host=reservation.name,
        when=when,
        party=party_text(quote) if quote.tables else None,
        rooms=listed(rooms),
        sets={each.set_id: each.served for each in quote.tables if each.served}.values(),
        dishes=dict.fromkeys(extra.title for extra in quote.extras if extra.add_on_id),
        delivered=bool(reservation.deliver_to),
        sharing=part(
            "sharing",
            url=family_url(reservation),
            title=f"{catalog.festival.title} · {catalog.restaurant_title}",
            description=str(reservation.status_text if off else when.title),
            image=catalog.restaurant.url(share_image(catalog, catalog.copy.hero)),
            site=str(catalog.restaurant_title),
        ),
    )


@require_safe
@private_view
def calendar_file(request: HttpRequest, _: Catalog, token: str) -> HttpResponse:
    reservation = by_family_token(token)
    if reservation.current_status in _OFF:
        raise Refusal(Code.NOT_FOUND, Text("This is no longer booked.", "此预订已取消。"))
    return HttpResponse(
        family_event(reservation, bought(reservation)),
        content_type="text/calendar; charset=utf-8; method=PUBLISH",
        headers={"Content-Disposition": 'attachment; filename="reunion.ics"'},
    )
