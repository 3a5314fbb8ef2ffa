"""From quoted prices to a bill, to the cent."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from typing import NamedTuple

from django.db import models
from django.utils.translation import gettext_lazy as _

from festivals.countries import country_using

ZERO = Decimal("0.00")
_CENT = Decimal("0.01")


class Basis(models.TextChoices):
    PLUS_PLUS = "++", _("++ (service charge and tax are added)")
    PLUS = "+", _("+ (tax is added)")
    NETT = "nett", _("nett (nothing is added)")


@dataclass(frozen=True)
class Rates:
    service: Decimal  # per cent
    tax: Decimal
    tax_on_service: bool


class Charge(NamedTuple):
    amount: Decimal
    basis: str
    tax_rate: Decimal | None = None  # its own, in place of the restaurant's


@dataclass(frozen=True)
class Bill:
    subtotal: Decimal
    service: Decimal
    tax: Decimal

    @property
    def total(self) -> Decimal:
        return self.subtotal + self.service + self.tax


def cents(amount: Decimal) -> Decimal:
    return amount.quantize(_CENT, ROUND_HALF_UP)


def percent_of(amount: Decimal, percent: Decimal | int) -> Decimal:
    return cents(amount * percent / 100)


def bill(lines: Iterable[Charge | tuple[Decimal, str]], rates: Rates) -> Bill:
    """Service is rounded once, and tax once for each rate, on the lines that bear them."""
    subtotal = served = service = ZERO
    taxed: dict[Decimal, Decimal] = defaultdict(Decimal)
    for amount, basis, own_rate in (Charge(*line) for line in lines):
        rate = rates.tax if own_rate is None else own_rate
        subtotal += amount
        if basis != Basis.NETT:
            taxed[rate] += amount
        if basis == Basis.PLUS_PLUS:
            served += amount
            share = percent_of(served, rates.service) - service
            service += share
            taxed[rate] += share if rates.tax_on_service else ZERO
    tax = sum((percent_of(amount, rate) for rate, amount in taxed.items()), ZERO)
    return Bill(cents(subtotal), service, tax)


def currency_sign(currency: str) -> str:
    """What stands before a sum, with its space if it takes one."""
    return country_using(currency).sign


def money_text(amount: Decimal, currency: str) -> str:
    sign = "−" if amount < 0 else ""
    return f"{sign}{currency_sign(currency)}{abs(amount):,.2f}"
