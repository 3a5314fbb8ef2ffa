"""Comparing two versions of a set. Wagtail compares only a model's own columns."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from django.utils.translation import gettext_lazy as _
from wagtail.admin.compare import diff_text
from wagtail.admin.panels import FieldPanel

from booking.editing.objections import place_name
from festivals.models import Day, SetMenu


def _dishes(menu: SetMenu) -> str:
    return " · ".join(str(course.title) for course in menu.courses.all())


def _days(menu: SetMenu) -> str:
    prices = {each.day_id: each.price for each in menu.days.all()}
    return " · ".join(
        place_name(day) + ("" if prices.get(day.pk) is None else f" {prices[day.pk]:,.2f}")
        for day in Day.objects.filter(festival=menu.festival_id)
        if day.pk in prices or not menu.only_listed_days
    )


_IN_WORDS = {"dishes": (_("Dishes"), _dishes), "sold_on": (_("Sold on"), _days)}


@dataclass
class _Comparison:
    label: object
    words: Callable[[SetMenu], str]
    old: SetMenu
    new: SetMenu

    is_field = True
    is_child_relation = False

    def field_label(self) -> object:
        return self.label

    def has_changed(self) -> bool:
        return self.words(self.old) != self.words(self.new)

    def htmldiff(self) -> Any:
        return diff_text(self.words(self.old), self.words(self.new)).to_html()


class ComparedPanel(FieldPanel):
    """For a field of the set's form that is stored as rows of its own."""

    class BoundPanel(FieldPanel.BoundPanel):
        def get_comparison(self) -> list[Any]:
            return [partial(_Comparison, *_IN_WORDS[self.field_name])]
