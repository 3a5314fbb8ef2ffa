"""The takeaway shop: the form with which a guest orders or changes, and what it shows."""

import datetime as dt
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any, NamedTuple
from urllib.parse import urlencode

from django.utils.functional import cached_property
from django.utils.safestring import SafeString

from booking.actions.change import propose_change
from booking.actions.reserve import propose_booking
from booking.actors import GUEST
from booking.models import Reservation
from booking.ordering.offers import listed_item
from booking.ordering.orders import Change, TakeawayOrder
from booking.ordering.quotes import Proposal, Quote
from booking.ordering.takeaway import takeaway_terms_text, windows_in_time
from booking.stock.daily import DailyUse
from booking.stock.offers import public_offers
from cms.guest.forms import Form
from cms.guest.grid import Cell, Stock, short_date
from cms.guest.menus import PriceTag, price_tag
from cms.guest.offers import offer_fields
from cms.guest.pages import part
from cms.order_fields import OFFER_FIELDS, given
from cms.takeaway_fields import ITEM, chosen_window, items_on_offer, read
from festivals.catalog import Catalog
from festivals.models import AddOn, DaySitting
from festivals.offers import OfferRule
from festivals.prices import Charge
from festivals.refusals import Refusal
from festivals.text import Text, listed
from tenants.versions import per_version

FEW = 5
_OPEN, _FULL = ("open", Text("Open", "可订")), ("full", Text("Full", "已满"))


class ItemCard(NamedTuple):
    item: AddOn
    tag: PriceTag
    total: Text  # with its tax, where the price leaves that out


def item_card(catalog: Catalog, item: AddOn, offers: tuple[OfferRule, ...]) -> ItemCard:
    priced = listed_item(catalog, item, offers)
    tag = price_tag(catalog, Charge(item.price, item.basis, item.tax_rate), priced.saving)
    total = Text("{sum} with tax", "连税共 {sum}").fill(sum=catalog.money(priced.total))
    return ItemCard(item, tag, total if tag.price.endswith("+") else Text())


def item_cards(catalog: Catalog, offers: tuple[OfferRule, ...]) -> list[ItemCard]:
    items = catalog.takeaway.values() if catalog.sells_takeaway else ()
    return [item_card(catalog, item, offers) for item in items]


@dataclass(kw_only=True)
class ShopForm(Form):
    """`refusal` is why a submitted form was refused; `objection`, why its choices would be."""

    catalog: Catalog
    reservation: Reservation | None = None
    bought: Quote | None = None
    proposal: Proposal | None = field(default=None, init=False)
    objection: Refusal | None = field(default=None, init=False)

    def price(self) -> None:
        if not (self.when and any(self._quantities().values())):
            return
        try:
            if self.reservation:
                change = read(Change, self.typed)
                self.proposal = propose_change(self.reservation, change, actor=GUEST)
            else:
                order = read(TakeawayOrder, self.typed)
                self.proposal = propose_booking(self.catalog, order, actor=GUEST)
        except Refusal as refusal:
            self.objection = refusal if refusal.field or not self.reservation else None

    @cached_property
    def when(self) -> DaySitting | None:
        return chosen_window(self.catalog, self.typed)

    @property
    def items(self) -> SafeString:
        typed = self._quantities()
        if not (typed or self.bought):
            return _untouched_items(self.catalog, public_offers(self.catalog))
        offers = self.bought.terms.offers if self.bought else public_offers(self.catalog)
        offers = tuple(rule for rule in offers if rule.offer_id in self.catalog.offers)
        return _items(self.catalog, items_on_offer(self.catalog, self.bought), typed, offers)

    @property
    def offers(self) -> SafeString:
        return offer_fields(self.catalog, self, self.bought, takeaway=True)

    @property
    def days(self) -> SafeString:
        """Each day's windows, and whichever items are running out on it."""
        catalog, windows = self.catalog, windows_in_time(self.catalog)
        use = DailyUse(catalog, {each.day.date for each in windows})
        if self.reservation:
            use.count(self.reservation.claims.all(), -1)
        rows = []
        for date, group in groupby(windows, lambda each: each.day.date):
            stocks = tuple(
                (each.pk, _OPEN if use.orders_left(each) > 0 else _FULL) for each in group
            )
            left = ((key, use.portions_left(x.pk, date)) for key, x in catalog.takeaway.items())
            short = tuple((key, n) for key, n in left if n is not None and n <= FEW)
            chosen = self.when.pk if self.when and self.when.day.date == date else 0
            rows.append(_day(catalog, date, stocks, short, chosen))
        return SafeString("".join(rows))

    @property
    def terms(self) -> list[Text]:
        return takeaway_terms_text(self.catalog)

    @property
    def delivers(self) -> bool:
        return bool(self.catalog.festival.delivery_postcodes or self.typed.get("deliverTo"))

    def link_query(self) -> str:
        """So that the choices survive a reload. The address and notes stay out of it."""
        pairs = {ITEM + key: typed[:8] for key, typed in self._quantities().items()}
        pairs |= {name: typed[:40] for name, typed in given(self.typed, *OFFER_FIELDS).items()}
        return urlencode(pairs | ({"when": self.typed["when"]} if self.when else {}))

    def selection(self) -> dict[str, Any]:
        """What an agent is told that the guest has chosen."""
        quantities = {key: typed[:3] for key, typed in self._quantities().items()}
        chosen = {
            "date": self.when and self.when.day.date.isoformat(),
            "window": self.when and self.when.sitting.key,
            "items": [
                {"id": k, "quantity": int(n)} for k, n in quantities.items() if n.isdecimal()
            ],
            "total": self.proposal and str(self.proposal.quote.total),
            "reference": self.reservation and self.reservation.reference,
        }
        return {name: value for name, value in chosen.items() if value}

    def _quantities(self) -> dict[str, str]:
        """As typed. In a change, even an emptied box says something."""
        had = self.bought.quantities if self.bought else {}
        typed = {
            key: self.typed.get(ITEM + key, "").strip() for key in [*self.catalog.takeaway, *had]
        }
        return {key: n for key, n in typed.items() if n not in ("", "0") or key in had}


@per_version
def _untouched_items(catalog: Catalog, offers: tuple[OfferRule, ...]) -> SafeString:
    return _items(catalog, list(catalog.takeaway.values()), {}, offers)


def _items(
    catalog: Catalog, items: list[AddOn], typed: dict[str, str], offers: tuple[OfferRule, ...]
) -> SafeString:
    rows = [(item_card(catalog, item, offers), typed.get(item.key, "")) for item in items]
    return part("shop_items", rows=rows, cards=[card for card, _ in rows])


@per_version
def _day(
    catalog: Catalog,
    date: dt.date,
    stocks: tuple[tuple[int, Stock], ...],
    short: tuple[tuple[str, int], ...],
    chosen: int,
) -> str:
    def cell(window: DaySitting, stock: Stock) -> Cell:
        key, link = window.sitting.key, "#window" if stock == _OPEN else ""
        return Cell(key, key, window.sitting.title, *stock, link, window.pk == chosen)

    few, gone = Text("{name}: {n} left", "{name}剩{n}份"), Text("{name}: sold out", "{name}已售罄")
    return part(
        "day",
        date=date.isoformat(),
        written=short_date(date),
        title=catalog.days[date].title,
        cells=[cell(catalog.windows[pk], stock) for pk, stock in stocks],
        as_choices=True,
        marked=bool(chosen),
        remark=listed(
            (few if n > 0 else gone).fill(name=catalog.takeaway[key].title, n=n) for key, n in short
        ),
    )
