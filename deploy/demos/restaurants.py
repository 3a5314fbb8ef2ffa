"""The two made-up restaurants of the demo and the tests."""

from multiprocessing import get_context

from django.contrib.auth.models import User
from django.db import connection, transaction

from booking.messages.whatsapp.account import connect
from booking.messages.whatsapp.gateway import Line
from cms.staff import members
from cms.staff.mail import send_password_link
from cms.staff.roles import Role
from deploy.commands.upgrade import migrate_everything
from deploy.demos import data as demodata
from deploy.demos.logins import OPERATOR, login
from deploy.runtime.installation import Installation
from deploy.runtime.terminal import stage
from deploy.standin import demo_account_id
from tenants import onboarding
from tenants.context import entered
from tenants.jobs.queue import jobs_of
from tenants.models import Restaurant, StripeAccount
from tenants.schemas import migrate_schema

RESTAURANTS = {
    "jixing": {"name": "Ji Xing", "name_zh": "吉星饭厅", "country": "MY"},
    "orchid": {"name": "Orchid Pavilion", "name_zh": "兰亭", "country": "SG"},
}
# The stand-in makes an account for any such token. Orchid's desk sends its messages by hand.
WHATSAPP = {"jixing": Line("1001", "2001", "3001", "made-up-for-jixing", "made-up-secret")}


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
        if bookings and restaurant.slug == "jixing":
            demodata.add_earlier_families()


def prepare(*, bookings: bool = False) -> None:
    """Make whatever the demo lacks, and leave the rest as its users left it."""
    installation = Installation.from_environment()
    migrate_everything()
    ready = Restaurant.objects.filter(ready=True).values_list("slug", flat=True)
    if missing := [register(slug) for slug in RESTAURANTS if slug not in ready]:
        with stage(f"Setting up {' and '.join(each.name for each in missing)}"):
            migrate_side_by_side(missing)
            for restaurant in missing:
                furnish(restaurant, installation, bookings=bookings)
    _connect_whatsapp(installation)
    operator = login(installation, OPERATOR)
    if not User.objects.filter(username=operator["username"]).exists():
        _give_login(User(email=operator["username"], is_staff=True), operator)


def _connect_whatsapp(installation: Installation) -> None:
    """Once for each stand-in, so that an owner who disconnects stays so."""
    done = installation.directory("stripe") / "whatsapp-connected"
    if not done.exists():
        for restaurant in Restaurant.objects.filter(slug__in=WHATSAPP):
            with entered(restaurant):
                connect(WHATSAPP[restaurant.slug])
        done.touch()


def migrate_side_by_side(restaurants: list[Restaurant]) -> None:
    connection.close()  # or the children would share it
    with get_context("fork").Pool(len(restaurants)) as processes:
        processes.map(migrate_schema, [each.schema_name for each in restaurants])


def prepare_with_bookings() -> None:
    prepare(bookings=True)


def _give_login(user: User, credentials: dict[str, str]) -> None:
    user.username, user.is_active = credentials["username"], True
    user.set_password(credentials["password"])
    user.save()
