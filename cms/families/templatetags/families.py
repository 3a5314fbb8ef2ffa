from typing import Any

from django import template

from booking.desk.families import record_of
from booking.models import Family
from cms.families.wording import habits

register = template.Library()


@register.inclusion_tag("families/card.html")
def family_card(family: Family | None) -> dict[str, Any]:
    return habits(record_of(family)) if family else {}
