"""Dietary facts are the owner's tags. Nothing infers them, and no pork does not mean halal."""

from typing import Literal

from django.utils.translation import gettext_lazy as _

from festivals.text import Text

Dietary = Literal["noPork", "noBeef", "noShellfish", "vegetarian"]

DIETARY_TEXT = {
    "noPork": Text("No pork", "不含猪肉"),
    "noBeef": Text("No beef", "不含牛肉"),
    "noShellfish": Text("No shellfish", "不含虾蟹贝类"),
    "vegetarian": Text("Vegetarian", "素食"),
}
DIETARY_CHOICES = [
    ("noPork", _("No pork")),
    ("noBeef", _("No beef")),
    ("noShellfish", _("No shellfish")),
    ("vegetarian", _("Vegetarian")),
]
