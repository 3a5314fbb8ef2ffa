"""All that differs from one country to another."""

from dataclasses import dataclass
from decimal import Decimal


@dataclass(frozen=True)
class Country:
    """The defaults are for a country that Reunion knows nothing of."""

    name: str = ""
    currency: str = ""
    sign: str = ""  # stands before a sum, with its space if it takes one
    spellings: tuple[str, ...] = ()  # how people write the currency, in small letters
    time_zone: str = "UTC"
    tax_rate: Decimal = Decimal(0)  # per cent
    drinks_tax_rate: Decimal | None = None  # on drinks and corkage, where that differs
    tax_on_service: bool = False
    tax_in_prices: str = ""  # its name, where a price with no service charge must include it
    postcode_digits: int = 5
    paynow: bool = False  # anyone may make a code with a sum; DuitNow's must come from a bank
    stripe_methods: tuple[str, ...] = ()  # none: no online deposits
    smallest_charge: Decimal = Decimal("0.00")  # that Stripe will make


COUNTRIES = frozendict(
    MY=Country(
        name="Malaysia",
        currency="MYR",
        sign="RM ",
        spellings=("rm", "myr", "令吉", "马币"),
        time_zone="Asia/Kuala_Lumpur",
        tax_rate=Decimal(6),
        drinks_tax_rate=Decimal(8),
        stripe_methods=("card", "fpx"),
        smallest_charge=Decimal("2.00"),
    ),
    SG=Country(
        name="Singapore",
        currency="SGD",
        sign="S$",
        spellings=("sgd", "s$", "$", "新币"),
        time_zone="Asia/Singapore",
        tax_rate=Decimal(9),
        tax_on_service=True,
        tax_in_prices="GST",
        postcode_digits=6,
        paynow=True,
        stripe_methods=("card", "paynow"),
        smallest_charge=Decimal("0.50"),
    ),
)
_BY_CURRENCY = frozendict({country.currency: country for country in COUNTRIES.values()})


def country_of(code: str) -> Country:
    return COUNTRIES.get(code, Country())


def country_using(currency: str) -> Country:
    return _BY_CURRENCY.get(currency) or Country(
        currency=currency, sign=f"{currency} ", spellings=(currency.casefold(),)
    )
