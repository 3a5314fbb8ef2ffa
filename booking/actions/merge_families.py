"""Making one record of two that are the same family."""

from typing import NamedTuple

from django.db import transaction
from django.db.models import Q

from booking.actions.edit_family import FamilyDetails, lock_family
from booking.models import Family
from booking.ordering.inputs import invalid, parse
from festivals.refusals import Refusal
from tenants.visibility import limited_to


class Seen(NamedTuple):
    """A family, as staff were shown it."""

    pk: int
    revision: str


@transaction.atomic
def merge_families(*, keep: Seen, double: Seen) -> None:
    """Either phone then finds the one record, which has every meal and both notes."""
    if keep.pk == double.pk:
        raise invalid("", "Choose another family.", "请选择另一个家庭。")
    locked = {each.pk: lock_family(*each) for each in sorted([keep, double])}
    family, other = locked[keep.pk], locked[double.pk]
    family.note = "\n".join(dict.fromkeys(filter(None, [family.note, other.note])))
    try:
        parse(FamilyDetails, {"name": family.name, "note": family.note})
    except Refusal:
        raise invalid(
            "",
            "Together the two notes are too long. Shorten one.",
            "两则备注合起来太长，请先删减。",
        ) from None
    # Consent is given for a phone and an email, so that of the double does not pass to these.
    if not family.news_since:
        family.email = family.email or other.email
    family.listed_on = max(filter(None, [family.listed_on, other.listed_on]), default=None)
    family.revision += 1
    family.save()
    with limited_to(None):  # its meals at other outlets go with it
        other.visits.update(family=family)
    Family.objects.filter(Q(pk=other.pk) | Q(merged_into=other)).update(
        merged_into=family, note="", news_since=None, news_by="", listed_on=None
    )
