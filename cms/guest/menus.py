"""Set menus and prices, as the page shows them."""

from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

from django.utils.functional import cached_property

from booking.ordering.offers import Listed, Saving, listed_set
from festivals.allergens import allergens_text
from festivals.catalog import Catalog
from festivals.countries import country_of
from festivals.models import SetMenu
from festivals.offer_words import short_offer_text
from festivals.offers import Benefit, OfferRule
from festivals.prices import Basis, Charge, bill, percent_of
from festivals.sets import ServedSet
from festivals.text import Text, listed
from tenants.versions import per_version


def quoted_price(
    catalog: Catalog, price: Decimal, basis: str, tax_rate: Decimal | None = None
) -> str:
    """As a menu prints it: RM 1,288++, or S$95.92 incl. GST where the law asks for that."""
    priced = bill([Charge(price, basis, tax_rate)], catalog.profile.rates)
    tax = country_of(catalog.restaurant.country).tax_in_prices
    if tax and priced.tax and not priced.service:
        return f"{catalog.money(priced.total).removesuffix('.00')} incl. {tax}"
    return catalog.money(price).removesuffix(".00") + (" nett" if basis == Basis.NETT else basis)


class PriceTag(NamedTuple):
    price: str
    was: str = ""  # before an offer that is for everyone
    offer: Text = Text()  # its name
    terms: Text = Text()  # what it gives, and until when


def price_tag(
    catalog: Catalog, quoted: Charge, saving: Saving | None, *, one_of_several: bool = False
) -> PriceTag:
    """A sum off is for a whole table, and so does not change a price that is for each guest."""
    usual = quoted_price(catalog, *quoted)
    if saving is None:
        return PriceTag(usual)
    rule, words = saving.rule, short_offer_text(catalog, saving.rule)
    if not saving.discount or (one_of_several and rule.benefit != Benefit.PERCENT):
        return PriceTag(usual, "", rule.title, words)
    off = percent_of(quoted.amount, rule.value) if one_of_several else saving.discount
    lower = quoted_price(catalog, *quoted._replace(amount=quoted.amount - off))
    return PriceTag(lower, usual, rule.title, words)


@dataclass(frozen=True)
class MenuCard:
    catalog: Catalog
    menu: SetMenu
    served: ServedSet
    offers: tuple[OfferRule, ...]

    @cached_property
    def _listed(self) -> Listed:
        return listed_set(self.catalog, self.served, self.offers)

    @cached_property
    def tag(self) -> PriceTag:
        quoted, each = Charge(self.served.price, self.served.basis), self.served.per_head
        return price_tag(self.catalog, quoted, self._listed.saving, one_of_several=each)

    @property
    def child(self) -> Text:
        price, age = self.served.child_price, self.menu.child_up_to
        if price is None:
            return Text()
        quoted = Charge(price, self.served.basis)
        tag = price_tag(self.catalog, quoted, self._listed.saving, one_of_several=True)
        who = Text(f"A child up to {age}", f"{age}岁及以下儿童") if age else Text("A child", "儿童")
        words = Text("{who}: {sum}", "{who}每位 {sum}")
        return words.fill(who=who, sum=tag.price if price else Text("free", "免费"))

    @property
    def allergens(self) -> Text:
        return allergens_text(self.menu.allergens)

    @property
    def price(self) -> str:
        return quoted_price(self.catalog, self.served.price, self.served.basis)

    @property
    def serves(self) -> Text:
        if self.served.per_head:
            return Text("a guest, for {n} or more", "每位，{n}位起").fill(n=self.served.size)
        return Text("for {n} guests", "{n}位用").fill(n=self.served.size)

    @property
    def total(self) -> Text:
        words = Text("{sum} in all", "连服务费及税共 {sum}")
        if self.served.per_head:
            words = Text("{sum} in all for {n}", "{n}位连服务费及税共 {sum}")
        total = self.catalog.money(self._listed.total)
        return words.fill(sum=total, n=self.served.size)

    @property
    def extra_chairs(self) -> Text:
        served = self.served
        if served.per_head or not served.extra_chairs:
            return Text()
        return Text(
            "Extra chairs: up to {n}, at {sum} each.", "每桌最多加{n}位，每位 {sum}。"
        ).fill(
            n=served.extra_chairs,
            sum=quoted_price(self.catalog, served.extra_guest_price, served.basis),
        )

    @property
    def by_day(self) -> list[Text]:
        """The days on which alone it is served, and those on which its price differs."""
        days: dict[Decimal, list[Text]] = {}
        for date, day in self.catalog.days.items():
            if served := self.catalog.served(self.menu.key, date):
                days.setdefault(served.price, []).append(day.title)
        notes = [
            Text("{days}: {sum}.", "{days}：{sum}。").fill(
                days=listed(titles), sum=quoted_price(self.catalog, price, self.served.basis)
            )
            for price, titles in days.items()
            if price != self.served.price
        ]
        if self.menu.only_listed_days:
            only = listed(title for titles in days.values() for title in titles)
            notes.insert(0, Text("Served only on {days}.", "只在{days}供应。").fill(days=only))
        return notes


@per_version
def menu_cards(catalog: Catalog, offers: tuple[OfferRule, ...] = ()) -> dict[str, MenuCard]:
    menus = catalog.menus.items()
    return {key: MenuCard(catalog, menu, menu.served(), offers) for key, menu in menus}
