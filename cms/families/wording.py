"""A family's meals and habits, in the signed-in person's language."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

from django.utils.translation import gettext as _

from booking.desk.families import Record
from booking.guests.meals import Meal, Seat
from booking.models import Status
from booking.ordering.quotes import Needs
from festivals.calendar import Kind, day_names
from festivals.catalog import Catalog, catalog_of, festival_ids
from festivals.sets import A_LA_CARTE
from festivals.text import Text, date_text


def _catalog_for(meal: Meal) -> Catalog | None:
    """A book's row has no festival, but keys mean the same from year to year."""
    pk = meal.festival_id or next(iter(festival_ids().values()), None)
    return catalog_of(pk) if pk else None


def _title(catalog: Catalog | None, things: str, key: str) -> str:
    known: Mapping[str, Any] = {A_LA_CARTE.key: A_LA_CARTE, **getattr(catalog, things, {})}
    return known[key].title.for_staff() if key in known else key


def tables_text(catalog: Catalog | None, tables: Iterable[Seat]) -> str:
    counts = Counter((table.set_id or "", table.seating) for table in tables)
    return "; ".join(
        f"{n} × " * (n > 1)
        + ", ".join(filter(None, [_title(catalog, "seatings", at), _title(catalog, "menus", key)]))
        for (key, at), n in counts.items()
    )


def described(meal: Meal) -> dict[str, Any]:
    catalog = _catalog_for(meal)
    day = Text(*day_names(meal.kind, meal.date)).for_staff()
    status = str(Status(meal.status).label)
    if meal.by_invitation and meal.status == Status.HELD:
        status = _("Invited")
    return {
        "meal": meal,
        "occasion": f"{Kind(meal.kind).label} {meal.occasion[1]}",
        "when": " · ".join(filter(None, [day, _title(catalog, "sittings", meal.sitting)])),
        "date": date_text(meal.date).for_staff(),
        "tables": _("Takeaway")
        if meal.reservation_id and not meal.tables
        else tables_text(catalog, meal.tables),
        "status": status,
    }


def habits(record: Record) -> dict[str, Any]:
    catalog = _catalog_for(record.meals[0]) if record.meals else None
    where = [_title(catalog, "seatings", record.usual_seating), record.usual_table]
    needs = Needs(tuple(record.diets), wheelchair=record.wheelchair)
    return {
        "record": record,
        "family": record.family,
        "table": " · ".join(filter(None, where)),
        "set": _title(catalog, "menus", record.usual_set),
        "needs": ", ".join(each.for_staff() for each in needs.said),
        "last": described(record.eaten[0]) if record.eaten else None,
    }
