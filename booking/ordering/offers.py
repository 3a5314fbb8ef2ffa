"""Which offer an order gets, and the lines that it puts on the bill. Offers never add up."""

import datetime as dt
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import NamedTuple

from django.utils.timezone import now

from booking.ordering.discounts import shared_by_price
from booking.ordering.orders import NO_OFFER, Wanted
from booking.ordering.quotes import LineKind, PricedExtra, PricedTable, Quote
from festivals.catalog import Catalog
from festivals.models import AddOn
from festivals.offer_words import condition_text, goods_text
from festivals.offers import Benefit, Goods, OfferRule
from festivals.prices import ZERO, Basis, Charge, bill, cents, percent_of
from festivals.refusals import Code, Refusal
from festivals.sets import ServedSet
from festivals.text import Text, listed, moment_text

# Why there is none left of an offer, on a day and with so many of its gift; or else nothing.
type Shortage = Callable[[OfferRule, dt.date | None, int], Text]


def no_shortage(rule: OfferRule, date: dt.date | None, gifts: int) -> Text:
    return Text()


@dataclass(frozen=True)
class Basket:
    """What is ordered, before any offer. With no tables, it is takeaway."""

    catalog: Catalog
    date: dt.date | None
    tables: Sequence[PricedTable]
    extras: Sequence[PricedExtra] = ()  # add-ons or items, and kept prices

    @property
    def menu_to_come(self) -> bool:
        return not all(table.served for table in self.tables)

    def tables_under(self, rule: OfferRule) -> list[PricedTable]:
        return [
            table
            for table in self.tables
            if table.served and table.amount and table.served.menu_id not in rule.excluded_sets
        ]

    def charges_under(self, rule: OfferRule) -> list[Charge]:
        tables = self.tables_under(rule) if Goods.SETS in rule.goods else []
        keys = {table.set_id for table in tables}
        kept = [line for line in self.extras if line.kind == LineKind.KEPT_PRICE]
        things = []
        if (Goods.ADD_ONS if self.tables else Goods.TAKEAWAY) in rule.goods:
            things = [line for line in self.extras if line.add_on_id]
            keys |= {line.key for line in things}
        return [
            *(Charge(table.amount, table.served.basis) for table in tables if table.served),
            *(line.charge for line in things),
            *(line.charge for line in kept if keys and (not line.key or line.key in keys)),
        ]

    def total(self, saving: Saving | None) -> Decimal:
        sets = [Charge(table.amount, table.served.basis) for table in self.tables if table.served]
        lines = [*self.extras, *(saving.lines if saving else ())]
        return bill([*sets, *(line.charge for line in lines)], self.catalog.profile.rates).total

    def times(self, rule: OfferRule) -> int:
        return max(1, len(self.tables_under(rule))) if rule.per_table else 1

    def ordered(self, add_on_id: int | None) -> list[PricedExtra]:
        return [line for line in self.extras if add_on_id and line.add_on_id == add_on_id]


class Saving(NamedTuple):
    rule: OfferRule
    lines: list[PricedExtra]

    @property
    def discount(self) -> Decimal:
        """How much less there is to pay, before service and tax. A gift leaves that as it was."""
        return ZERO - sum(line.amount for line in self.lines)


class Deal(NamedTuple):
    rules: tuple[OfferRule, ...]  # open to this booking from now on, whichever of them applies
    lines: list[PricedExtra]
    warnings: tuple[Text, ...]


def deal_for(
    basket: Basket, wanted: Wanted, previous: Quote | None, shortage: Shortage, *, forced: bool
) -> Deal:
    """A change has the offers of its first booking, and whichever is chosen now."""
    catalog, before = basket.catalog, previous.offer if previous else None
    if previous is None:
        had = [rule for rule in catalog.offer_rules if rule.automatic and rule.open_at(now())]
    else:
        had = [rule for rule in previous.terms.offers if rule.offer_id in catalog.offers]
    if forced and before:  # the restaurant's own move never costs a party its offer
        days = tuple(date for date in before.excluded_dates if date != basket.date)
        had = [replace(rule, excluded_dates=days) if rule == before else rule for rule in had]

    rules, new = [], []
    if wanted.offer_id != NO_OFFER:
        rules = [rule for rule in had if rule.automatic]
        for field, typed in (("code", wanted.code), ("offerId", wanted.offer_id)):
            rule = _named(had, field, typed)
            if typed and not rule:
                new.append(rule := _newly_chosen(basket, field, typed, previous, shortage))
            rules += [rule] if rule and rule not in rules else []
    best = best_saving(basket, rules, shortage)

    warnings = []
    if before and not (best and best.rule.offer_id == before.offer_id):
        still = any(rule.offer_id == before.offer_id for rule in rules)
        why = _obstacle(basket, before, shortage) if still else Text()
        if why or not still:
            lost = Text("With this change you lose {offer}. {why}", "更改后不再享有{offer}。{why}")
            en, zh = lost.fill(offer=before.title, why=why)
            warnings.append(Text(en.strip(), zh))
    for rule in new:
        if best and best.rule != rule:
            unused = Text(
                "Offers do not add up. {best} saves you at least as much, so {offer} is not used.",
                "优惠不可叠加。{best}同样或更划算，故未使用{offer}。",
            )
            warnings.append(unused.fill(best=best.rule.title, offer=rule.title))
    if best and best.rule.condition:
        warnings.append(condition_text(best.rule))
    return Deal(tuple(rules), best.lines if best else [], tuple(warnings))


def best_saving(
    basket: Basket, rules: Iterable[OfferRule], shortage: Shortage = no_shortage
) -> Saving | None:
    """The one worth most, with service and tax. Among equals, the one that asks least."""

    def rank(saving: Saving) -> tuple[Decimal, bool, bool]:
        off = [line.charge for line in saving.lines if line.takes_off]
        rule = saving.rule
        # Until there is a menu all are worth nothing, and a chosen one must hold its use.
        simple = rule.automatic != basket.menu_to_come
        return bill(off, basket.catalog.profile.rates).total, not simple, bool(rule.condition)

    savings = [Saving(rule, _lines(basket, rule)) for rule in rules if not _misfit(basket, rule)]
    ranked = sorted(savings, key=rank)
    return next((each for each in ranked if not _short(basket, each.rule, shortage)), None)


class Listed(NamedTuple):
    """One table of a set, or one takeaway item, as a menu lists it for everyone."""

    total: Decimal
    saving: Saving | None


def listed_set(
    catalog: Catalog, served: ServedSet, rules: Iterable[OfferRule], date: dt.date | None = None
) -> Listed:
    """With no date, an offer counts if the set has this price on a day that the offer is for."""
    days = {day for day in catalog.days if catalog.served(served.key, day) == served}
    fitting = [rule for rule in rules if rule.automatic and days - {*rule.excluded_dates}]
    basket = Basket(catalog, date, [PricedTable(0, "", served, served.size)])
    saving = best_saving(basket, fitting)
    return Listed(basket.total(saving), saving)


def listed_item(
    catalog: Catalog, item: AddOn, rules: Iterable[OfferRule], date: dt.date | None = None
) -> Listed:
    """Only a percentage is true of each one of an item, however many are ordered."""
    days = {each.day.date for each in catalog.windows.values() if not each.closed}
    fitting = [
        rule
        for rule in rules
        if rule.automatic and rule.benefit == Benefit.PERCENT and days - {*rule.excluded_dates}
    ]
    basket = Basket(catalog, date, (), [PricedExtra.of(item, 1)])
    saving = best_saving(basket, fitting)
    return Listed(basket.total(saving), saving)


def _named(rules: Iterable[OfferRule], field: str, typed: str) -> OfferRule | None:
    """An offer that has a code is reached only by that."""
    name = "".join(typed.split()).casefold()
    for rule in rules if name else ():
        if name == (rule.code if field == "code" else "" if rule.code else rule.key).casefold():
            return rule
    return None


def _newly_chosen(
    basket: Basket, field: str, typed: str, previous: Quote | None, shortage: Shortage
) -> OfferRule:
    catalog, booked_at = basket.catalog, previous.booked_at if previous else None
    rule = _named(catalog.offer_rules, field, typed)
    if rule is None:
        why = Text("There is no such offer.", "没有这项优惠。")
        if field == "code":
            why = Text(
                "We have no offer with this code. Check its spelling.", "没有此优惠码，请核对。"
            )
    elif rule.last_minute and not rule.open_at(booked_at or now()):
        why = Text(
            "{offer} was for bookings made by {when}.", "{offer}只适用于{when}前的预订。"
        ).fill(offer=rule.title, when=moment_text(rule.last_minute, catalog.outlet.zone))
    elif not (why := _obstacle(basket, rule, shortage)):
        return rule
    raise Refusal(Code.OFFER_NOT_VALID, why, field=field)


def _obstacle(basket: Basket, rule: OfferRule, shortage: Shortage) -> Text:
    return _misfit(basket, rule) or _short(basket, rule, shortage)


def _short(basket: Basket, rule: OfferRule, shortage: Shortage) -> Text:
    """A gift that is ordered anyway is counted with the order."""
    ordered, gifts = sum(line.quantity for line in basket.ordered(rule.gift_id)), basket.times(rule)
    return shortage(rule, basket.date, gifts if rule.gift_id and gifts > ordered else 0)


def _misfit(basket: Basket, rule: OfferRule) -> Text:
    """Why the offer is not for this order, if it is not."""
    catalog = basket.catalog
    if basket.date and basket.date in rule.excluded_dates:
        why = Text("{offer} is not valid on {day}.", "{offer}不适用于{day}。")
        return why.fill(offer=rule.title, day=catalog.days[basket.date].title)
    if rule.gift_id and rule.gift_id not in catalog.goods:
        return Text("{offer} has ended.", "{offer}已结束。").fill(offer=rule.title)
    if basket.menu_to_come and Goods.SETS in rule.goods:
        return Text()
    if not any(charge.amount for charge in basket.charges_under(rule)):
        if basket.tables and Goods.SETS in rule.goods:
            sets = dict.fromkeys(table.served.title for table in basket.tables if table.served)
            why = Text("{offer} is not valid with {sets}.", "{offer}不适用于{sets}。")
            return why.fill(offer=rule.title, sets=listed(sets))
        why = Text("{offer} is only for {goods}.", "{offer}只适用于{goods}。")
        return why.fill(offer=rule.title, goods=goods_text(rule))
    spend = sum(each.amount for each in basket.tables) + sum(each.amount for each in basket.extras)
    if spend - sum(line.amount for line in _made_free(basket, rule)) < rule.min_spend:
        return Text(
            "{offer} needs a spend of {sum}, before service and tax.",
            "{offer}须消费满{sum}（未含服务费及税）。",
        ).fill(offer=rule.title, sum=catalog.money(rule.min_spend))
    return Text()


def _made_free(basket: Basket, rule: OfferRule) -> list[PricedExtra]:
    """As much of the gift as the guest has ordered anyway."""
    free, left = [], basket.times(rule)
    for line in basket.ordered(rule.gift_id):
        if quantity := min(left, line.quantity):
            free.append(replace(line, quantity=quantity))
            left -= quantity
    return free


def _lines(basket: Basket, rule: OfferRule) -> list[PricedExtra]:
    named = PricedExtra(
        rule.title, ZERO, Basis.NETT.value, kind=LineKind.OFFER, offer_id=rule.offer_id
    )
    if basket.menu_to_come:
        return [named]
    if rule.gift_id:
        free, added = _made_free(basket, rule), []
        if missing := basket.times(rule) - sum(line.quantity for line in free):
            gift = PricedExtra.of(basket.catalog.goods[rule.gift_id], missing)
            added.append(replace(gift, offer_id=rule.offer_id))
        return added + shared_by_price(named, [line.charge for line in free + added], cents)
    charges = basket.charges_under(rule)
    if rule.benefit == Benefit.PERCENT:
        return shared_by_price(named, charges, lambda so_far: percent_of(so_far, rule.value))
    whole = sum(charge.amount for charge in charges)
    off = min(rule.value * basket.times(rule), whole)
    return shared_by_price(named, charges, lambda so_far: cents(so_far * off / whole))
