"""A new restaurant starts with the four roles, and its owner invited."""

from django.contrib.auth.models import Group

from cms.staff import members
from cms.staff.roles import ADDS, Role, allow
from tenants.models import Restaurant
from tenants.onboarding import step


@step
def add_roles_and_owner(restaurant: Restaurant, owner_email: str) -> None:
    Group.objects.exclude(name__in=Role.values).delete()  # Wagtail's editors and moderators
    for role, permissions in ADDS.items():
        allow(role, *permissions)
    if not members.members().exists():
        members.invite(email=owner_email, role=Role.OWNER)
