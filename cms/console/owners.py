"""Letting an owner back in, when nobody at the restaurant can."""

from django.core.exceptions import ValidationError
from django.db import transaction

from cms import twostep
from cms.staff import members
from cms.staff.mail import send_password_link
from cms.staff.roles import Role, owners
from tenants.context import entered
from tenants.jobs.queue import enqueue_once
from tenants.models import Restaurant


def emails_of(restaurant: Restaurant) -> list[str]:
    with entered(restaurant):
        return list(owners().values_list("username", flat=True))


def let_in(restaurant: Restaurant, email: str) -> None:
    """Take off an owner's second step, and mail them a password link."""
    email = members.new_username(email)
    with entered(restaurant), transaction.atomic():
        owner = owners().filter(username=email).first()
        if owner is None:
            raise ValidationError(f"{email} is not an owner of {restaurant.name}.")
        twostep.turn_off(owner)
        enqueue_once(send_password_link, user_id=owner.pk)


def appoint(restaurant: Restaurant, email: str) -> None:
    """Make someone an owner, when no owner's mailbox can be reached any more."""
    email = members.new_username(email)
    with entered(restaurant), transaction.atomic():
        known = members.members().filter(username=email).first()
        members.change_role(known or members.add(email=email, role=Role.OWNER), Role.OWNER)
        let_in(restaurant, email)
