"""Putting a demo restaurant's New Year on sale, from its TOML file."""

import datetime as dt
import tomllib
from decimal import Decimal
from itertools import count
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

from django.utils.timezone import now

from booking.editing.windows import save_window
from cms.owner.models import FestivalPage
from festivals.calendar import Kind, anchor, day_names
from festivals.copy import Copy, Directions, Question, Questions, Story
from festivals.models import (
    AddOn,
    Course,
    DaySitting,
    Festival,
    Outlet,
    Profile,
    Seating,
    SetMenu,
    Slot,
    TakeawayItem,
    Window,
)
from festivals.text import Text
from tenants.context import current_restaurant
from tenants.versions import change_restaurant

Data = dict[str, Any]


def load(slug: str) -> Festival:
    """Call it inside the restaurant."""
    data = tomllib.loads(Path(__file__).with_name(f"{slug}.toml").read_text("utf-8"))
    terms, place = data["terms"], data["outlet"]
    change_restaurant(current_restaurant(), listed=True)
    Profile.objects.update(
        email=place["email"],
        reference_prefix=data["restaurant"]["reference_prefix"],
        service_rate=terms["service_percent"],
        tax_rate=terms["tax_percent"],
        tax_on_service=terms["tax_on_service"],
        transfer_details=terms.get("transfer", ""),
        paynow_id=terms.get("paynow", ""),
        transfer_details_zh=terms.get("transfer_zh", ""),
    )
    outlet = Outlet.objects.create(
        **_some(data["restaurant"], "name", "name_zh"),
        **_some(place, "address", "address_zh", "phone", "time_zone"),
    )
    day_one = _next_new_year(data["festival"]["first_day"], outlet.zone)
    festival = Festival.objects.create(
        outlet=outlet,
        slug=f"cny-{day_one.year}",
        code=f"CNY{day_one:%y}",
        deposit_value=Decimal(terms["deposit_percent"]),
        refund_tiers=[
            {"hours": tier["hours_before"], "percent": tier["percent"]}
            for tier in terms["refund_tiers"]
        ],
        **_some(data["festival"], "kind", "name", "name_zh"),
    )
    _add_grid(festival, data, day_one)
    _add_menus(festival, data)
    if "takeaway" in data:
        _add_takeaway(festival, data["takeaway"])
    for each in data.get("offers", []):
        excluded = [day_one + dt.timedelta(days=offset) for offset in each.pop("except_days")]
        offer = festival.offers.create(**each)
        offer.excluded_days.set(festival.days.filter(date__in=excluded))
    FestivalPage.start(festival, _copy(data)).latest_revision.publish()
    festival.refresh_from_db()
    return festival


def _some(data: Data, *names: str) -> Data:
    return {name: data[name] for name in names if name in data}


def _text(data: Data, name: str) -> Text:
    return Text(data[name], data[f"{name}_zh"])


def _next_new_year(first_day: int, zone: ZoneInfo) -> dt.date:
    """Day 1 of the next one whose first bookable day is more than a week away."""
    today = now().astimezone(zone).date()
    days = (anchor(Kind.CNY, year) for year in count(today.year))
    return next(day for day in days if (day - today).days + first_day > 7)


def _copy(data: Data) -> Copy:
    story, directions = data["story"], data["directions"]
    questions = [
        Question(question=_text(each, "question"), answer=_text(each, "answer"))
        for each in data["questions"]
    ]
    return Copy(
        theme=data["copy"]["theme"],
        headline=_text(data["copy"], "headline"),
        intro=_text(data["copy"], "intro"),
        blocks=[
            Story(heading=_text(story, "heading"), body=_text(story, "text")),
            Questions(heading=Text("Questions", "常见问题"), questions=questions),
            Directions(heading=_text(directions, "heading"), body=_text(directions, "text")),
        ],
    )


def _add_grid(festival: Festival, data: Data, day_one: dt.date) -> None:
    sittings = [
        festival.sittings.create(
            starts=each["start"], ends=each["end"], **_some(each, "key", "name", "name_zh")
        )
        for each in data["sittings"]
    ]
    seatings: dict[Seating, int] = {
        festival.seatings.create(
            only_sets=each.get("menus", []),
            **_some(each, "key", "name", "name_zh", "min_guests", "max_guests"),
            **_some(each, "description", "description_zh"),
        ): each["tables"]
        for each in data["seatings"]
    }
    closures = {(each["day"], each["sitting"]): each for each in data.get("closures", [])}
    for offset in range(data["festival"]["first_day"], data["festival"]["last_day"] + 1):
        date = day_one + dt.timedelta(days=offset)
        name, name_zh = day_names(festival.kind, date)
        day = festival.days.create(date=date, name=name, name_zh=name_zh)
        for sitting, rule in zip(sittings, data["sittings"], strict=True):
            if offset not in rule.get("days", [offset]) or offset in rule.get("except_days", []):
                continue
            closure = closures.get((offset, sitting.key), {})
            day_sitting = DaySitting.objects.create(
                day=day,
                sitting=sitting,
                closed=bool(closure),
                closed_reason=closure.get("reason", ""),
                closed_reason_zh=closure.get("reason_zh", ""),
            )
            Slot.objects.bulk_create(
                Slot(day_sitting=day_sitting, seating=seating, tables=0 if closure else tables)
                for seating, tables in seatings.items()
            )


def _add_menus(festival: Festival, data: Data) -> None:
    shared = ("key", "name", "name_zh", "description", "description_zh")
    for each in data["menus"]:
        menu = SetMenu.objects.create(
            festival=festival,
            size=each["guests"],
            price=Decimal(each["price"]),
            **_some(each, *shared, "per_head", "extra_chairs", "dietary", "allergens"),
            **_some(each, "child_price", "child_up_to"),
        )
        Course.objects.bulk_create(
            Course(menu=menu, sort_order=n, **dish) for n, dish in enumerate(each["courses"])
        )
        menu.save_revision(log_action=True).publish()
    for each in data["add_ons"]:
        AddOn.objects.create(
            festival=festival, **_some(each, *shared, "price", "stock", "tax_rate")
        )


def _add_takeaway(festival: Festival, data: Data) -> None:
    festival.notice_hours = data["notice_hours"]
    festival.save(update_fields=["notice_hours"])
    days = list(festival.days.all()[: data["days"]])
    for each in data["windows"]:
        save_window(Window(festival=festival, most_orders=data["most_orders"], **each), days)
    for each in data["items"]:
        TakeawayItem.objects.create(festival=festival, **each)
