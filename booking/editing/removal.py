"""Deleting part of a festival, or all of it. Nothing that a reservation points to can go."""

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from booking.editing.editing import lock_festival
from booking.editing.objections import Objection, in_the_way, refuse_if
from booking.models import Reservation, SoldSet
from festivals.models import (
    AddOn,
    Day,
    Festival,
    Offer,
    Seating,
    SetMenu,
    Sitting,
    TakeawayItem,
    Window,
)
from tenants.versions import raise_version

Part = Festival | Day | Sitting | Seating | SetMenu | AddOn | Offer

_PATHS = {
    Festival: "festival",
    Day: "day_sitting__day",
    Sitting: "day_sitting__sitting",
    Seating: "tables__slot__seating",
    SetMenu: "tables__sold__menu",
    AddOn: "extras__add_on",
    Offer: "extras__offer",
    Window: "day_sitting__sitting",
    TakeawayItem: "extras__add_on",
}


def reservations_of(part: Part) -> QuerySet[Reservation]:
    """Every reservation that points to it, cancelled ones too."""
    return Reservation.objects.filter(**{_PATHS[type(part)]: part.pk})


def objections_to_removing(part: Part) -> list[Objection]:
    everyone, name = reservations_of(part), {"name": part.title.for_staff()}
    standing = everyone & Reservation.objects.standing()
    if standing.exists():
        message = _("%(name)s cannot be deleted, because it has reservations.")
        return [in_the_way(message % name, standing)]
    if everyone.exists():
        message = _("%(name)s cannot be deleted, because your records of these refer to it.")
        return [in_the_way(message % name, everyone)]
    if isinstance(part, AddOn) and (offer := part.offers.first()):
        message = _("%(name)s cannot be deleted, because the offer %(offer)s gives it away.")
        return [Objection(message % (name | {"offer": offer.title.for_staff()}))]
    return []


@transaction.atomic
def remove(part: Part) -> None:
    lock_festival(part.pk if isinstance(part, Festival) else part.festival_id)
    refuse_if(objections_to_removing(part))
    # A guest who changed to another set leaves behind the record of the first.
    if isinstance(part, SetMenu):
        SoldSet.objects.filter(menu=part).delete()
    elif isinstance(part, Festival):
        SoldSet.objects.filter(menu__festival=part).delete()
    part.delete()
    raise_version()
