"""The four roles. Each is a group, and may do all that the one before it may."""

from django.contrib.auth.models import Group, Permission, User
from django.db import models
from django.utils.translation import gettext_lazy as _

VIEW_KITCHEN = "booking.view_kitchen"
WORK_DESK = "booking.work_desk"
OVERRIDE_RULES = "booking.override_rules"
VIEW_REPORTS = "booking.view_reports"
EDIT_FESTIVALS = "festivals.edit_festivals"
MANAGE_RESTAURANT = "festivals.manage_restaurant"


class Role(models.TextChoices):
    KITCHEN = "kitchen", _("Kitchen")
    DESK = "desk", _("Desk")
    MANAGER = "manager", _("Manager")
    OWNER = "owner", _("Owner")


ADDS = {
    Role.KITCHEN: ["wagtailadmin.access_admin", VIEW_KITCHEN],
    Role.DESK: [WORK_DESK],
    Role.MANAGER: [OVERRIDE_RULES, VIEW_REPORTS, EDIT_FESTIVALS],
    Role.OWNER: [MANAGE_RESTAURANT],
}


def group_of(role: Role) -> Group:
    return Group.objects.get_or_create(name=role.value)[0]


def groups_from(lowest: Role) -> list[Group]:
    """The groups of a role and of those above it, for Wagtail's page and collection rights."""
    roles = list(Role)
    return [group_of(role) for role in roles[roles.index(lowest) :]]


def allow(lowest: Role, *names: str) -> None:
    """Give permissions, as `app.codename`, to a role and those above it."""
    permissions = [
        Permission.objects.get(content_type__app_label=app, codename=codename)
        for app, codename in (name.split(".") for name in names)
    ]
    for group in groups_from(lowest):
        group.permissions.add(*permissions)


def owners() -> models.QuerySet[User]:
    return User.objects.filter(is_active=True, groups__name=Role.OWNER).order_by("username")


def role_of(user: User) -> Role:
    return next(Role(group.name) for group in user.groups.all() if group.name in Role.values)
