"""A new restaurant starts with its country's usual rates."""

import re
from decimal import Decimal
from typing import NamedTuple

from festivals.models import Profile
from tenants.models import Restaurant
from tenants.onboarding import step


class Usual(NamedTuple):
    tax_rate: Decimal
    tax_on_service: bool
    time_zone: str


_USUAL = {
    "MY": Usual(Decimal(6), False, "Asia/Kuala_Lumpur"),
    "SG": Usual(Decimal(9), True, "Asia/Singapore"),
}


def usual_in(country: str) -> Usual:
    return _USUAL.get(country, Usual(Decimal(0), False, "UTC"))


@step
def add_profile(restaurant: Restaurant, owner_email: str) -> None:
    usual = usual_in(restaurant.country)
    initials = "".join(re.findall(r"\b[A-Z]", restaurant.name.upper()))
    Profile.objects.get_or_create(
        pk=1,
        defaults={
            "email": owner_email,
            "reference_prefix": initials[:3] or "R",
            "service_rate": Decimal(10),
            "tax_rate": usual.tax_rate,
            "tax_on_service": usual.tax_on_service,
        },
    )
