"""The two made-up restaurants of the demo and the tests."""

from django.contrib.auth.models import User
from django.db import transaction

from cms.staff import members
from cms.staff.mail import send_password_link
from cms.staff.roles import Role
from deploy import demodata
from deploy.commands.upgrade import migrate_everything
from deploy.demo_logins import OPERATOR, login
from deploy.installation import Installation
from deploy.standin import demo_account_id
from deploy.terminal import stage
from tenants import onboarding
from tenants.context import entered
from tenants.jobs import jobs_of
from tenants.models import Restaurant, StripeAccount
from tenants.schemas import migrate_schema

RESTAURANTS = {
    "jixing": {"name": "Ji Xing", "name_zh": "吉星饭厅", "country": "MY"},
    "orchid": {"name": "Orchid Pavilion", "name_zh": "兰亭", "country": "SG"},
}


def register(slug: str) -> Restaurant:
    return onboarding.register(slug=slug, owner_email=f"owner@{slug}.example", **RESTAURANTS[slug])


def furnish(restaurant: Restaurant, installation: Installation, *, bookings: bool = False) -> None:
    """Open a restaurant whose schema is migrated, with its festival on sale. All or nothing."""
    with entered(restaurant), transaction.atomic():
        onboarding.open_restaurant()
        for role in Role:
            credentials = login(installation, restaurant.slug, role)
            email = credentials["username"]
            person = User.objects.filter(email=email).first() or members.add(email=email, role=role)
            _give_login(person, credentials)
        jobs_of(send_password_link).delete()  # the owner has a password, and needs no invitation
        StripeAccount.objects.create(
            restaurant=restaurant, account_id=demo_account_id(restaurant.slug), can_charge=True
        )
        demodata.load(restaurant.slug)
        if bookings:
            demodata.add_sample_bookings(restaurant.slug)


def prepare(*, bookings: bool = False) -> None:
    """Make whatever the demo lacks, and leave the rest as its users left it."""
    installation = Installation.from_environment()
    migrate_everything()
    for slug, facts in RESTAURANTS.items():
        if not Restaurant.objects.filter(slug=slug, ready=True).exists():
            with stage(f"Setting up {facts['name']} {facts['name_zh']}"):
                restaurant = register(slug)
                migrate_schema(restaurant.schema_name)
                furnish(restaurant, installation, bookings=bookings)
    operator = login(installation, OPERATOR)
    if not User.objects.filter(username=operator["username"]).exists():
        _give_login(User(email=operator["username"], is_staff=True), operator)


def prepare_with_bookings() -> None:
    prepare(bookings=True)


def _give_login(user: User, credentials: dict[str, str]) -> None:
    user.username, user.is_active = credentials["username"], True
    user.set_password(credentials["password"])
    user.save()
