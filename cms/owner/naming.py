"""Web addresses and short codes, made up so that an owner need not."""

from collections.abc import Iterable
from itertools import count

from django.urls import Resolver404, resolve

from festivals.calendar import Kind
from festivals.models import Festival
from tenants.visibility import limited_to

# Served before any route is looked up, or kept for the platform.
_RESERVED = {"admin", "api", "console", "media", "privacy", "static", "stripe"}
_STEMS = {
    Kind.CNY: ("cny", "CNY"),
    Kind.MID_AUTUMN: ("mid-autumn", "MA"),
    Kind.WINTER_SOLSTICE: ("winter-solstice", "WS"),
    Kind.PLAIN: ("banquet", "BQ"),
}


def unused(wanted: str, taken: Iterable[str]) -> str:
    """`wanted`, or that with the lowest number that makes it new in any letter case."""
    folded = {each.casefold() for each in taken}
    names = (f"{wanted}-{n}" if n > 1 else wanted for n in count(1))
    return next(name for name in names if name.casefold() not in folded)


def shadows_a_route(slug: str) -> bool:
    try:
        return slug in _RESERVED or resolve(f"/{slug}/").view_name != "guest:page"
    except Resolver404:
        return True


def new_slug(kind: str, year: int, suffix: str = "") -> str:
    wanted = f"{_STEMS[Kind(kind)][0]}-{year}-{suffix[:24]}".rstrip("-")
    with limited_to(None):
        return unused(wanted, Festival.objects.values_list("slug", flat=True))


def new_code(kind: str, year: int) -> str:
    return f"{_STEMS[Kind(kind)][1]}{year % 100:02}"
