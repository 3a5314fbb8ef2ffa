"""A worked example of a festival's terms, by the same arithmetic that prices a booking."""

import datetime as dt
from decimal import Decimal
from typing import Any

from django.utils.translation import gettext as _

from festivals.catalog import Catalog
from festivals.models import Day, SetMenu
from festivals.prices import ZERO, Charge, bill, percent_of
from festivals.terms import Terms
from festivals.text import moment_text


def worked_example(catalog: Catalog, terms: Terms, day: Day | None = None) -> dict[str, Any]:
    """At the day's last sitting or window, or at one on the usual terms."""
    if catalog.takeaway_only:
        terms, times = catalog.for_takeaway(terms), catalog.windows
        example, deposit = _an_order(catalog, terms)
    else:
        times = catalog.day_sittings
        example, deposit = _a_table(catalog, terms, day)
    example["as_guests_read"] = [terms.deposit_text(catalog.currency)]
    if deposit:
        example["as_guests_read"].append(terms.refund_text())
    if fitting := [each for each in times.values() if not each.closed and day in (None, each.day)]:
        example |= _dates(catalog, terms, fitting[-1].starts_at, deposit)
    return example


def _an_order(catalog: Catalog, terms: Terms) -> tuple[dict[str, Any], Decimal]:
    """One of the first item, and what is paid for it."""
    item = next(iter(catalog.takeaway.values()))
    priced = bill([Charge(item.price, item.basis, item.tax_rate)], terms.rates)
    lines = [(f"{item.title.for_staff()} {item.basis}", priced.subtotal), (_("Tax"), priced.tax)]
    return _sums(catalog, lines, priced.total), priced.total


def _a_table(catalog: Catalog, terms: Terms, day: Day | None) -> tuple[dict[str, Any], Decimal]:
    """One table of the largest set, and its deposit."""
    sample = SetMenu(name="A set for ten", name_zh="十人套餐", price=Decimal(1000))
    menu = [sample, *catalog.menus.values()][-1]
    served = (day and catalog.served(menu.key, day.date)) or menu.served()
    priced = bill([(served.amount(served.size), served.basis)], terms.rates)
    deposit = terms.deposit(total=priced.total, tables=1, guests=served.size)
    lines = [
        (f"{served.title.for_staff()} {served.basis}", priced.subtotal),
        (_("Service charge"), priced.service),
        (_("Tax"), priced.tax),
    ]
    example = _sums(catalog, lines, priced.total) | {
        "guests": served.size,
        "deposit": catalog.money(deposit),
        "rest": catalog.money(priced.total - deposit),
    }
    return example, deposit


def _sums(catalog: Catalog, lines: list[tuple[str, Decimal]], total: Decimal) -> dict[str, Any]:
    return {
        "lines": [(label, catalog.money(amount)) for label, amount in lines],
        "total": catalog.money(total),
    }


def _dates(catalog: Catalog, terms: Terms, starts_at: dt.datetime, deposit: Decimal) -> Any:
    def when(moment: dt.datetime) -> str:
        return moment_text(moment, catalog.outlet.zone).for_staff()

    refunds = [
        (when(starts_at - dt.timedelta(hours=tier.hours)), percent_of(deposit, tier.percent))
        for tier in terms.refund_tiers
    ]
    return {
        "sitting": when(starts_at),
        "cutoff": when(terms.cutoff(starts_at)),
        "refunds": [(until, catalog.money(amount)) for until, amount in refunds if amount > ZERO],
    }
