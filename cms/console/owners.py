"""Letting an owner back in, when nobody at the restaurant can."""

from django.db import transaction

from cms import twostep
from cms.staff import members
from cms.staff.mail import send_password_link
from cms.staff.roles import Role
from tenants.context import entered
from tenants.jobs.queue import enqueue_once
from tenants.models import Restaurant


def let_in(restaurant: Restaurant, email: str) -> None:
    """Make this person an owner with no second step, and mail them a password link."""
    email = members.new_username(email)
    with entered(restaurant), transaction.atomic():
        known = members.members().filter(username=email).first()
        owner = known or members.add(email=email, role=Role.OWNER)
        members.change_role(owner, Role.OWNER)
        twostep.turn_off(owner)
        enqueue_once(send_password_link, user_id=owner.pk)
