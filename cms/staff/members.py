"""Inviting people, changing their role and removing them. A restaurant always keeps an owner."""

from collections.abc import Collection

from django.contrib.auth.models import Group, User
from django.core.exceptions import ValidationError
from django.core.validators import MaxLengthValidator, validate_email
from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _
from wagtail.users.models import UserProfile

from cms import twostep
from cms.staff.mail import send_password_link
from cms.staff.models import Posting
from cms.staff.roles import Role, group_of, owners
from festivals.models import Outlet
from festivals.typed import plain
from tenants.jobs.queue import enqueue_once
from tenants.versions import raise_version


def username_for(email: str) -> str:
    """People sign in by email, however their keyboard capitalises it."""
    return plain(email).lower()


def new_username(email: str) -> str:
    """The same, for an address that no form has checked. Raises ValidationError."""
    username = username_for(email)
    validate_email(username)
    MaxLengthValidator(150)(username)
    return username


def members() -> QuerySet[User]:
    return User.objects.filter(is_active=True, groups__name__in=Role.values).order_by("username")


@transaction.atomic
def add(*, email: str, role: Role, name: str = "") -> User:
    """An account with no password yet. Someone who was removed gets their old one back."""
    _take_turns()
    username = username_for(email)
    user = User.objects.filter(username=username).first() or User(username=username)
    if user.pk and user.is_active:
        raise ValidationError(_("%(email)s is already on the staff.") % {"email": username})
    user.email, user.first_name, user.last_name, user.is_active = username, name, "", True
    user.set_unusable_password()
    user.save()
    user.groups.set([group_of(role)])
    UserProfile.get_for_user(user)  # holds their language and time zone
    return user


@transaction.atomic
def invite(*, email: str, role: Role, name: str = "", outlets: Collection[Outlet] = ()) -> User:
    user = add(email=email, role=role, name=name)
    _post(user, role, outlets)
    enqueue_once(send_password_link, user_id=user.pk)
    return user


@transaction.atomic
def change_role(user: User, role: Role, outlets: Collection[Outlet] = ()) -> None:
    """With no outlets, they work at all of them."""
    if role != Role.OWNER:
        _require_another_owner(user)
    user.groups.set([group_of(role)])
    _post(user, role, outlets)


def _post(user: User, role: Role, outlets: Collection[Outlet]) -> None:
    if outlets and role == Role.OWNER:
        raise ValidationError(_("An owner sees every outlet. Untick them, or choose another role."))
    removed, _counts = Posting.objects.filter(user=user).delete()
    Posting.objects.bulk_create(Posting(user=user, outlet=outlet) for outlet in outlets)
    if removed or outlets:
        raise_version()


@transaction.atomic
def remove(user: User) -> None:
    """End their sessions and links. The row stays, as pages' revisions name their authors."""
    _require_another_owner(user)
    user.is_active = False
    user.set_unusable_password()
    user.save()
    user.groups.clear()
    Posting.objects.filter(user=user).delete()
    raise_version()
    twostep.turn_off(user)


def _take_turns() -> None:
    """Two owners who remove each other at once must not both succeed."""
    Group.objects.select_for_update(no_key=True).get(name=Role.OWNER)


def _require_another_owner(user: User) -> None:
    _take_turns()
    everyone = list(owners())
    # An invitation that is never accepted would leave nobody able to sign in.
    if user in everyone and not any(
        each != user and each.has_usable_password() for each in everyone
    ):
        raise ValidationError(
            _("The restaurant needs an owner. First make someone who has signed in an owner.")
        )
