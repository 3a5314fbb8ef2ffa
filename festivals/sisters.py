"""A restaurant's other outlets, and its other years."""

from festivals.calendar import year_of
from festivals.catalog import Catalog, catalog_of
from festivals.models import Day
from tenants.versions import per_version


@per_version
def _seasons() -> dict[int, tuple[str, int]]:
    """The kind and year of each festival that has days."""
    firsts = Day.objects.order_by("festival_id", "date").distinct("festival_id")
    rows = firsts.values_list("festival_id", "festival__kind", "date")
    return {pk: (kind, year_of(kind, date)) for pk, kind, date in rows}


def season_of(catalog: Catalog, *, years_ago: int = 0) -> list[Catalog]:
    """The same feast at every outlet, in the order of the outlets."""
    seasons = _seasons()
    if catalog.festival.pk not in seasons:
        return []
    kind, year = seasons[catalog.festival.pk]
    found = [catalog_of(pk) for pk, each in seasons.items() if each == (kind, year - years_ago)]
    return sorted(found, key=lambda each: each.outlet.pk)


def sisters_of(catalog: Catalog) -> list[Catalog]:
    return [each for each in season_of(catalog) if each.outlet != catalog.outlet]
