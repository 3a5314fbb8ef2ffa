"""A new restaurant starts with its country's usual rates."""

import re
from decimal import Decimal

from festivals.countries import country_of
from festivals.models import Profile
from tenants.models import Restaurant
from tenants.onboarding import step


@step
def add_profile(restaurant: Restaurant, owner_email: str) -> None:
    usual = country_of(restaurant.country)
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
