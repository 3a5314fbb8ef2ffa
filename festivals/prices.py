"""From quoted prices to a bill, to the cent."""

from collections.abc import Iterable
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal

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


def bill(lines: Iterable[tuple[Decimal, str]], rates: Rates) -> Bill:
    """Service and tax are each rounded once, on the sum of the lines that bear them."""
    sums = {"++": ZERO, "+": ZERO, "nett": ZERO}
    for amount, basis in lines:
        sums[basis] += amount
    service = percent_of(sums["++"], rates.service)
    taxed = sums["++"] + sums["+"] + (service if rates.tax_on_service else ZERO)
    return Bill(cents(sum(sums.values(), ZERO)), service, percent_of(taxed, rates.tax))


def currency_sign(currency: str) -> str:
    """What stands before a sum, with its space if it takes one."""
    return country_using(currency).sign


def money_text(amount: Decimal, currency: str) -> str:
    sign = "−" if amount < 0 else ""
    return f"{sign}{currency_sign(currency)}{abs(amount):,.2f}"
