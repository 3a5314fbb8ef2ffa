"""A festival again: in another year, by the Chinese calendar, or at another outlet."""

import datetime as dt
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from django.db import models, transaction
from django.utils.text import slugify

from booking.editing.editing import lock_festival
from booking.editing.slots import copy_slots
from cms.owner.models import FestivalPage
from cms.owner.naming import new_code, new_slug
from festivals.calendar import Kind, day_names, same_day_in, year_of
from festivals.catalog import Catalog
from festivals.models import AddOn, Day, Festival, Outlet, SetMenu, Sitting
from festivals.text import Text
from tenants.versions import raise_version

Row = TypeVar("Row", bound=models.Model)

_DRAFT_STATE = dict.fromkeys(
    ["latest_revision_id", "live_revision_id", "first_published_at", "last_published_at"]
)


@transaction.atomic
def copy_festival(festival_id: int, *, year: int, outlet: Outlet) -> Festival:
    """Everything but the reservations. The copy's page is a draft, so nothing is on sale yet."""
    source = lock_festival(festival_id)
    original, first = source.festival, min(source.days)
    kind, was = original.kind, year_of(original.kind, first)

    def moved(date: dt.date) -> dt.date:
        return same_day_in(kind, date, date.year + year - was if kind == Kind.PLAIN else year)

    def redated(text: Text) -> Text:
        return Text(*(side.replace(str(was), str(year)) for side in text))

    name = redated(original.title)
    festival = _like(
        original,
        outlet_id=outlet.pk,
        name=name.en,
        name_zh=name.zh,
        slug=new_slug(kind, year, "" if outlet == original.outlet else slugify(outlet.name)),
        code=new_code(kind, year),
        published=False,
        copy={},
        opens_at=original.opens_at
        and original.opens_at.astimezone(original.outlet.zone).replace(tzinfo=outlet.zone)
        + (moved(first) - first),
    )
    festival.save()
    days, sittings = _copy_grid(source, festival, moved)
    goods = AddOn.with_takeaway.filter(festival=original)
    add_ons = _copy_all(goods, lambda _row: {"festival_id": festival.pk})
    sets = original.menus.prefetch_related("courses", "days")
    menus = {menu.pk: _copy_menu(menu, festival, days) for menu in sets}
    for offer in source.offers.values():
        title = redated(offer.title)
        _copy_with_ticks(
            offer,
            {"excluded_days": days, "excluded_sets": menus},
            festival_id=festival.pk,
            name=title.en,
            name_zh=title.zh,
            gift_id=offer.gift_id and add_ons[offer.gift_id],
            book_by=offer.book_by and offer.book_by + (moved(first) - first),
        )
    if source.a_la_carte:
        ticks = {"days": days, "sittings": sittings}
        _copy_with_ticks(source.a_la_carte, ticks, festival_id=festival.pk)
    words = FestivalPage.objects.get(festival=original).get_latest_revision_as_object().as_copy()
    words.headline, words.intro = redated(words.headline), redated(words.intro)
    FestivalPage.start(festival, words)
    raise_version()
    return festival


def menu_like(menu: SetMenu, **changes: Any) -> SetMenu:
    """An unsaved set with the same dishes, days and prices, and no history."""
    copy = _like(menu, **_DRAFT_STATE, **changes)
    copy.courses = [_like(course, menu_id=None) for course in menu.courses.all()]  # type: ignore[misc]
    copy.days = [_like(day, menu_id=None) for day in menu.days.all()]  # type: ignore[misc]
    return copy


def _like[Row: models.Model](row: Row, **changes: Any) -> Row:
    fields = (field.attname for field in row._meta.fields if not field.primary_key)
    return type(row)(**{name: getattr(row, name) for name in fields} | changes)


def _copy_all[Row: models.Model](
    rows: Iterable[Row], changes: Callable[[Row], dict[str, Any]]
) -> dict[int, int]:
    """Save a copy of each, and give the new ids by the old."""
    copies = {row.pk: _like(row, **changes(row)) for row in rows}
    for model in {type(copy) for copy in copies.values()}:
        model._default_manager.bulk_create(copies.values())
    return {pk: copy.pk for pk, copy in copies.items()}


def _copy_with_ticks(row: models.Model, ticks: dict[str, dict[int, int]], **changes: Any) -> None:
    """`ticks` has, for each many-to-many field, the new ids by the old."""
    copy = _like(row, **changes)
    copy.save()
    for name, ids in ticks.items():
        getattr(copy, name).set(ids[each.pk] for each in getattr(row, name).all() if each.pk in ids)


def _copy_grid(
    source: Catalog, festival: Festival, moved: Callable[[dt.date], dt.date]
) -> tuple[dict[int, int], dict[int, int]]:
    def day_changes(day: Day) -> dict[str, Any]:
        date, renamed = moved(day.date), day.title != day_names(festival.kind, day.date)
        en, zh = day.title if renamed else day_names(festival.kind, date)
        return {"festival_id": festival.pk, "date": date, "name": en, "name_zh": zh}

    # 28 and 29 February may fall together, and then the 28th is kept.
    distinct = {moved(date): day for date, day in reversed(source.days.items())}
    days = _copy_all(reversed(distinct.values()), day_changes)
    with_windows = Sitting.with_windows.filter(festival=source.festival)
    sittings = _copy_all(with_windows, lambda _row: {"festival_id": festival.pk})
    seatings = _copy_all(source.seatings.values(), lambda _row: {"festival_id": festival.pk})
    served = _copy_all(
        (each for each in source.times.values() if each.day_id in days),
        lambda row: {"day_id": days[row.day_id], "sitting_id": sittings[row.sitting_id]},
    )
    slots = (slot for slot in source.slots.values() if slot.day_sitting_id in served)
    copy_slots(((slot, served[slot.day_sitting_id]) for slot in slots), seatings)
    return days, sittings


def _copy_menu(menu: SetMenu, festival: Festival, days: dict[int, int]) -> int:
    copy = menu_like(menu, festival_id=festival.pk)
    copy.days = [  # type: ignore[misc]
        _like(each, day_id=days[each.day_id]) for each in copy.days.all() if each.day_id in days
    ]
    copy.save()
    # A draft may be unfinished.
    revision = copy.save_revision(clean=False)
    if menu.live:
        revision.publish()
    return int(copy.pk)
