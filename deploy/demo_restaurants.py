"""The two made-up restaurants of the demo and the tests."""

from django.db import transaction

from tenants import onboarding
from tenants.context import entered
from tenants.models import Restaurant

RESTAURANTS = {
    "jixing": {"name": "Ji Xing", "name_zh": "吉星饭厅", "country": "MY"},
    "orchid": {"name": "Orchid Pavilion", "name_zh": "兰亭", "country": "SG"},
}


def register(slug: str) -> Restaurant:
    return onboarding.register(slug=slug, owner_email=f"owner@{slug}.example", **RESTAURANTS[slug])


def furnish(restaurant: Restaurant) -> None:
    """Open a restaurant whose schema is migrated, with its festival on sale."""
    with entered(restaurant), transaction.atomic():
        onboarding.open_restaurant()
        # The demo data is loaded here: deploy.demodata.load(restaurant.slug)
