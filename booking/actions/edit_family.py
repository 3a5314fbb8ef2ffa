"""What staff keep about a family: its contacts, a private note, and its consent to news."""

from django.db import transaction
from django.utils.timezone import now

from booking.actors import Actor
from booking.models import Family
from booking.ordering.inputs import Email, Input, Name, Notes
from festivals.refusals import Code, Refusal
from festivals.text import Text

CHANGED_MEANWHILE = Text(
    "Someone has changed this family since you opened it. Look at it again.",
    "您打开此页后，已有人修改了这个家庭的资料，请重新查看。",
)


class FamilyDetails(Input):
    name: Name
    email: Email | None = None
    note: Notes = ""
    news: bool = False


def lock_family(family_id: int, revision: str) -> Family:
    """As staff saw it, or not at all."""
    family = Family.objects.select_for_update(no_key=True).filter(pk=family_id).first()
    if family is None or family.merged_into_id or str(family.revision) != revision:
        raise Refusal(Code.STALE_REVIEW, CHANGED_MEANWHILE)
    return family


@transaction.atomic
def edit_family(*, family_id: int, revision: str, details: FamilyDetails, actor: Actor) -> None:
    """Its bookings keep their own contacts."""
    family = lock_family(family_id, revision)
    family.name, family.email, family.note = details.name, details.email or "", details.note
    if details.news != bool(family.news_since):
        family.news_since, family.news_by = (now(), actor.name) if details.news else (None, "")
    family.revision += 1
    family.save()
