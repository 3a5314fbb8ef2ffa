"""A festival's takeaway: its items and windows, and its notice and delivery."""

from typing import Any

from django.utils.translation import gettext_lazy as _

from booking.ordering.takeaway import takeaway_terms_text
from booking.stock.availability import add_ons_used
from cms.owner.forms.takeaway import TakeawayTermsForm
from cms.owner.views.screens import FestivalForm, FestivalScreen
from festivals.models import Festival, TakeawayItem, Window


class Takeaway(FestivalScreen):
    tab = "takeaway"
    template_name = "owner/takeaway.html"

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        catalog = self.catalog
        items = TakeawayItem.objects.filter(festival=catalog.festival).in_bulk()
        ordered, held = add_ons_used(items), [w for w in catalog.windows.values() if not w.closed]
        return super().get_context_data(
            items=[(x, catalog.money(x.price), ordered.get(pk, 0)) for pk, x in items.items()],
            windows=[
                (
                    window,
                    [each.day.title.for_staff() for each in held if each.sitting_id == window.pk],
                )
                for window in Window.objects.filter(festival=catalog.festival)
            ],
            terms=[*takeaway_terms_text(catalog), catalog.takeaway_terms().refund_text()],
        )


class TakeawayTerms(FestivalForm):
    page_title = _("Notice and delivery")
    tab = "takeaway"

    def get_form(self, data: Any = None) -> TakeawayTermsForm:
        return TakeawayTermsForm(data, instance=Festival.objects.get(pk=self.catalog.festival.pk))
