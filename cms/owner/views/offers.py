"""A festival's offers."""

from django.http import HttpRequest, HttpResponse
from django.utils.timezone import now
from django.utils.translation import gettext as _

from booking.stock.offers import uses
from cms.owner.views.screens import FestivalScreen
from festivals.models import Offer
from festivals.offer_words import offer_text


class Offers(FestivalScreen):
    tab = "offers"
    template_name = "owner/offers.html"

    def get(self, request: HttpRequest) -> HttpResponse:
        catalog = self.catalog
        used = dict.fromkeys(catalog.offers, 0) | uses(catalog.offers)
        offers = [
            (offer, offer_text(catalog, offer.rule()), used[pk], _why_over(offer, used[pk]))
            for pk, offer in catalog.offers.items()
        ]
        return self.render_to_response(self.get_context_data(offers=offers))


def _why_over(offer: Offer, used: int) -> str:
    if not offer.on_sale:
        return _("Stopped")
    if not offer.rule().open_at(now()):
        return _("Ended")
    return _("Used up") if offer.most_uses and used >= offer.most_uses else ""
