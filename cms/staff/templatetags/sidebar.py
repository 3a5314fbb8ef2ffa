"""Wagtail's sidebar, kept for each person. It is a fifth of the cost of a screen."""

from collections.abc import Hashable
from typing import Any

from django.utils.translation import get_language
from wagtail.admin.templatetags import wagtailadmin_tags as tags

from tenants.versions import per_version


@per_version
def _place_for(*_: Hashable) -> list[str]:
    return []


@tags.register.simple_tag(takes_context=True)
def sidebar_props(context: Any) -> str:
    """Takes the place of Wagtail's tag. It only shows links: each screen has its own guard."""
    user = context["request"].user
    shown = user.first_name, user.username, tags.avatar_url(user), get_language()
    kept = _place_for(*shown, frozenset(user.get_all_permissions()))
    if not kept:
        kept.append(tags.sidebar_props(context))
    return kept[0]
