"""What every staff screen needs: its guard, its place in the menu, and who is acting."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest
from wagtail.admin.menu import MenuItem

from booking.actors import Actor, Channel
from cms.staff.roles import OVERRIDE_RULES

View = TypeVar("View", bound=Callable[..., Any])


def requires(permission: str) -> Callable[[View], View]:
    """Guard an admin view. Wagtail sends others home with a message, or answers 403 to a script."""

    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
            if not request.user.has_perm(permission):
                raise PermissionDenied
            return view(request, *args, **kwargs)

        guarded.permission = permission  # type: ignore[attr-defined]
        return cast(View, guarded)

    return decorate


class GuardedMenuItem(MenuItem):
    """Shown only to those who have `permission`."""

    def __init__(self, *args: Any, permission: str, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.permission = permission

    def is_shown(self, request: HttpRequest) -> bool:
        return request.user.has_perm(self.permission)


def user_of(request: HttpRequest) -> User:
    """The person signed in, in a view that only such a person reaches."""
    return cast(User, request.user)


def name_of(user: User) -> str:
    return user.get_full_name() or user.username


def actor_of(request: HttpRequest, *, override: str = "") -> Actor:
    """`override` is a reason for setting a rule aside, which only a manager may give."""
    user, reason = user_of(request), override.strip()
    if reason and not user.has_perm(OVERRIDE_RULES):
        raise PermissionDenied
    return Actor(Channel.DESK, name=name_of(user)[:254], override=reason)
