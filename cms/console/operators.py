"""Operators: the users of the public schema. They are made at the command line."""

from django.conf import settings
from django.contrib.auth.models import User
from django.contrib.auth.tokens import default_token_generator
from django.db import transaction
from django.urls import reverse
from django.utils.http import urlsafe_base64_encode

from cms import twostep
from cms.staff.members import new_username, username_for


@transaction.atomic
def invite(email: str) -> str:
    """Make an operator, or reset one's password and second step. Gives their welcome link."""
    email = new_username(email)
    operator, _ = User.objects.get_or_create(username=email, defaults={"email": email})
    operator.is_staff = operator.is_active = True
    operator.set_unusable_password()  # which also ends their sessions
    operator.save()
    twostep.turn_off(operator)
    parts = [
        urlsafe_base64_encode(str(operator.pk).encode()),
        default_token_generator.make_token(operator),
    ]
    return settings.PLATFORM_URL + reverse("console:welcome", settings.PLATFORM_URLCONF, parts)


def dismiss(email: str) -> bool:
    return bool(User.objects.filter(username=username_for(email)).update(is_active=False))
