"""What staff see of a family. Guests see none of it."""

import datetime as dt
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from django.db.models import Q
from django.db.models.functions import Coalesce
from django.utils.timezone import now

from booking.desk.models import Assignment
from booking.desk.search import ON_A_PAGE, newest_matching
from booking.guests.meals import Meal, meals_of
from booking.models import Family, Status, Stop, Visit
from festivals.calendar import year_of
from festivals.catalog import Catalog


@dataclass(frozen=True)
class Record:
    family: Family
    meals: list[Meal]  # the newest first

    @property
    def eaten(self) -> list[Meal]:
        today = now().date()
        return [x for x in self.meals if x.status == Status.SEATED or (x.stood and x.date < today)]

    @property
    def festivals(self) -> int:
        return len({meal.occasion for meal in self.eaten})

    @property
    def no_shows(self) -> int:
        return sum(meal.status == Status.NO_SHOW for meal in self.meals)

    @property
    def usual_seating(self) -> str:
        return _commonest(meal.tables[0].seating for meal in self.eaten if meal.tables)

    @property
    def usual_set(self) -> str:
        return _commonest(meal.tables[0].set_id or "" for meal in self.eaten if meal.tables)

    @property
    def usual_table(self) -> str:
        """By its name, where the restaurant names its tables."""
        given = Assignment.objects.filter(reservation__in=[x.reservation_id for x in self.eaten])
        return _commonest(given.order_by("-reservation").values_list("table__name", flat=True))

    @property
    def diets(self) -> list[str]:
        return list(dict.fromkeys(tag for meal in self.meals for tag in meal.dietary))

    @property
    def wheelchair(self) -> bool:
        return any(meal.wheelchair for meal in self.meals)


def _commonest(newest_first: Iterable[str]) -> str:
    """Of two that are as common, the later."""
    counts = Counter(filter(None, newest_first))
    return counts.most_common(1)[0][0] if counts else ""


def records_of(families: Collection[Family]) -> list[Record]:
    meals = defaultdict(list)
    for meal in reversed(meals_of(Visit.objects.filter(family__in=[x.pk for x in families]))):
        meals[meal.family_id].append(meal)
    return [Record(family, meals[family.pk]) for family in families]


def record_of(family: Family) -> Record:
    return records_of([family])[0]


def find_families(typed: str, *, news: bool = False) -> list[Family]:
    """The newest that match, and one more if there are more. A merged double finds its record."""
    families = Family.objects.select_related("merged_into")
    if news:
        stopped = Stop.objects.filter(stopped=True).values("phone")
        families = families.filter(news_since__isnull=False).exclude(phone__in=stopped)
    elif not typed.strip():
        families = families.filter(merged_into=None)
    found = newest_matching(families, typed)[: ON_A_PAGE + 1]
    return list(dict.fromkeys(each.merged_into or each for each in found))


def likely_doubles(family: Family) -> list[Family]:
    alike = Q(name=family.name) | (Q(email__iexact=family.email) if family.email else Q())
    others = Family.objects.filter(alike, merged_into=None).exclude(pk=family.pk)
    return list(others.order_by("-id")[:5])


def earlier_festivals(catalog: Catalog, reservation_ids: Collection[int]) -> dict[int, int]:
    """For each of these parties that is a regular, how many festivals its family has been to."""
    theirs = Visit.objects.filter(reservation__in=reservation_ids).exclude(family=None)
    parties = dict(theirs.values_list("reservation", "family"))
    stood = (Status.CONFIRMED, Status.SEATED)
    visits = Visit.objects.filter(family__in=set(parties.values())).annotate(
        day=Coalesce("date", "reservation__day_sitting__day__date"),
        feast=Coalesce("reservation__festival__kind", "kind"),
        ended=Coalesce("reservation__status", "status"),
    )
    before = visits.filter(day__lt=min(catalog.days, default=dt.date.min), ended__in=stood)
    occasions = defaultdict(set)
    for family, kind, date in before.values_list("family", "feast", "day"):
        occasions[family].add((kind, year_of(kind, date)))
    return {party: len(occasions[family]) for party, family in parties.items() if occasions[family]}
