"""Which family a phone or a booking belongs to.

Anyone can type a phone online, so such a booking joins only once it is paid or its party has
come. Joining never changes a family that is known already.
"""

from collections.abc import Collection, Iterable, Sequence
from itertools import batched

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.db.models.functions import Coalesce

from booking.actors import BY_STAFF
from booking.models import Family, LedgerEntry, Reservation, Status, Visit
from booking.ordering.orders import Contact
from tenants.jobs.kinds import Lane, job
from tenants.visibility import limited_to

_AT_A_TIME = 1000


def family_with(phone: str) -> Family | None:
    found = Family.objects.filter(phone=phone).select_related("merged_into").first()
    return found and (found.merged_into or found)


def family_ids(phones: Collection[str]) -> dict[str, int]:
    """By phone, for those that are known."""
    known = Family.objects.filter(phone__in=phones)
    return dict(known.values_list("phone", Coalesce("merged_into", "id")))


@limited_to(None)  # a phone has one family, whichever outlet knows it
def families_for(contacts: Iterable[Contact | Reservation]) -> dict[str, int]:
    """By phone. One that is new starts a family, under the last name given for it."""
    latest = {each.phone: each for each in contacts}
    found = family_ids(latest)
    # In one order, so that two which both add the same phones cannot deadlock.
    if new := sorted(latest.keys() - found.keys()):
        rows = (Family(phone=x, name=latest[x].name, email=latest[x].email) for x in new)
        Family.objects.bulk_create(rows, _AT_A_TIME, ignore_conflicts=True)
        found |= family_ids(new)
    return found


def join_family(*reservations: Reservation) -> None:
    """The caller has seen that staff or money vouch for them. Joining twice does nothing."""
    if joining := [each for each in reservations if each.phone]:
        ids = families_for(joining)
        visits = (Visit(family_id=ids[each.phone], reservation=each) for each in joining)
        Visit.objects.bulk_create(visits, ignore_conflicts=True)


def without_a_family() -> QuerySet[Reservation]:
    """Those that should have one."""
    paid = LedgerEntry.objects.filter(reservation=OuterRef("pk"), kind=LedgerEntry.Kind.PAYMENT)
    vouched = Q(channel__in=BY_STAFF) | Q(status=Status.SEATED) | Exists(paid)
    return Reservation.objects.filter(vouched, visit=None).exclude(phone="")


@job("families.gather", Lane.LONG, seconds=900)
def gather_families() -> None:
    """For bookings that came in a book, or before families were kept. The newest names each."""
    waiting = without_a_family().only("name", "phone", "email").order_by("-id")
    for batch in batched(waiting, _AT_A_TIME, strict=False):
        with transaction.atomic():
            join_family(*reversed(batch))


@limited_to(None)  # its meals at other outlets count
def follow_correction(reservation: Reservation, *, new_phone: bool) -> None:
    """A booking goes to the family of its new phone. A family that it alone made goes with it."""
    visit = Visit.objects.filter(reservation=reservation).select_related("family").first()
    family = visit.family if visit else None
    if visit and family:
        others = family.visits.exclude(pk=visit.pk)
        alone = not (family.revision or family.listed_on or others.exists())
        if new_phone:
            _move(visit, reservation)
            if alone and not family.visits.exists():
                family.delete()
        elif alone:
            Family.objects.filter(pk=family.pk).update(
                name=reservation.name, email=reservation.email
            )
    elif not visit:
        join_family(*without_a_family().filter(pk=reservation.pk))


def _move(visit: Visit, reservation: Reservation) -> None:
    if reservation.phone:
        visit.family_id = families_for([reservation])[reservation.phone]
        visit.save(update_fields=["family"])
    else:
        visit.delete()


def phones_of(family: Family) -> Sequence[str]:
    return [family.phone, *family.doubles.order_by("id").values_list("phone", flat=True)]
