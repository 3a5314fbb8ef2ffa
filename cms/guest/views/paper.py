"""A company's quotation or pro-forma, at a link that shows nothing else."""

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from booking.payments import papers
from cms.guest.pages import page, private_view
from festivals.catalog import Catalog
from festivals.prices import ZERO
from festivals.text import date_text


@require_safe
@private_view
def paper(request: HttpRequest, _: Catalog, token: str) -> HttpResponse:
    found = papers.find_paper(token)
    catalog, sums = found.reservation.catalog, papers.sums_of(found)
    return page(
        request,
        "paper",
        catalog,
        title=papers.TITLES[found.kind],
        number=found.number,
        issued=date_text(found.issued_at.astimezone(catalog.outlet.zone).date()),
        reference=found.reservation.reference,
        facts=papers.facts_of(found),
        quote=sums.quote,
        paid=sums.paid,
        due=sums.due,
        left=max(ZERO, sums.quote.total - sums.paid),
        outdated=papers.why_not_to_pay(found),
        what_it_is_not=papers.WHAT_IT_IS_NOT,
    )
