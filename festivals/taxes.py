"""Items that a country taxes at another rate than food."""

import re
from decimal import Decimal

from festivals.countries import Country
from festivals.text import Text

_DRINKS = re.compile(
    r"\b(corkage|beers?|wines?|whisky|cognac|champagne)\s*(fee|charge|$|[(,])|开瓶|開瓶",
    re.IGNORECASE,
)


def starting_tax_rate(title: Text, country: Country, usual: Decimal) -> Decimal | None:
    """What a new add-on's own rate starts as, at a restaurant that charges its country's tax."""
    drink = any(_DRINKS.search(side) for side in title)
    return country.drinks_tax_rate if drink and usual == country.tax_rate else None
