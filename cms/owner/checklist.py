"""What still stops a festival from being published, and what is merely worth doing."""

from typing import NamedTuple

from django.urls import reverse
from django.utils.timezone import now
from django.utils.translation import gettext as _

from booking.ordering.takeaway import windows_in_time
from festivals.catalog import Catalog
from festivals.models import Slot
from festivals.terms import DepositKind


class Item(NamedTuple):
    label: str
    done: bool
    advice: str  # what to do, if it is not done
    url: str
    needed: bool = True


def checklist(catalog: Catalog) -> list[Item]:
    def url(name: str) -> str:
        return reverse(f"owner:{name}", args=[catalog.festival.pk])

    # A festival may sell takeaway alone, and is then asked for no tables.
    alone = catalog.takeaway_only or not (catalog.day_sittings or catalog.sets)
    takeaway = _takeaway(catalog, url("takeaway"), needed=alone)
    paying = Item(
        _("A way to pay") if alone else _("A way to pay the deposit"),
        can_be_paid(catalog) or not (takeaway or _asks_for_deposits(catalog)),
        _(
            "Add your transfer details or connect Stripe. "
            "Until then, guests must call you to pay their deposit."
        ),
        url("terms"),
        needed=False,
    )
    if alone:
        return [*takeaway, paying]
    moment = now()
    ahead = [
        slot
        for slot in catalog.slots.values()
        if slot.tables and not slot.day_sitting.closed and slot.day_sitting.starts_at > moment
    ]
    items = [
        Item(
            _("Tables to sell"),
            bool(ahead),
            _("Give tables to at least one sitting that is still to come."),
            url("tables"),
        ),
        Item(_("A set menu"), bool(catalog.sets), _("Publish a set menu."), url("menus")),
        *takeaway,
        paying,
    ]
    unsold = [slot for slot in ahead if not _has_a_set(catalog, slot)] if catalog.sets else []
    if unsold:
        when = unsold[0].day_sitting
        advice = _("No published set can be ordered in %(seating)s on %(day)s.") % {
            "seating": unsold[0].seating.title.for_staff(),
            "day": when.day.title.for_staff(),
        }
        needed = len(unsold) == len(ahead)
        items.append(Item(_("A set for every table"), False, advice, url("menus"), needed))
    return items


def _takeaway(catalog: Catalog, url: str, *, needed: bool) -> list[Item]:
    if not (needed or catalog.takeaway):
        return []
    in_time = _("Add a takeaway window that is further off than your notice.")
    return [
        Item(_("A takeaway item"), bool(catalog.takeaway), _("Add a takeaway item."), url, needed),
        Item(_("A takeaway window"), bool(windows_in_time(catalog)), in_time, url, needed),
    ]


def obstacles(catalog: Catalog) -> list[Item]:
    return [item for item in checklist(catalog) if item.needed and not item.done]


def can_be_paid(catalog: Catalog) -> bool:
    return catalog.takes_cards or catalog.profile.takes_transfers


def _asks_for_deposits(catalog: Catalog) -> bool:
    terms, plain = (catalog.terms(date) for date in catalog.days), catalog.a_la_carte
    deposits = [
        (each.deposit_kind, each.deposit_value) for each in terms if catalog.menus or not plain
    ]
    deposits += [(plain.deposit_kind, plain.deposit_value)] if plain else []
    return catalog.festival.menu_later or any(
        kind != DepositKind.NONE and value for kind, value in deposits
    )


def _has_a_set(catalog: Catalog, slot: Slot) -> bool:
    keys = slot.seating.only_sets or catalog.sets
    return any(catalog.served_at(key, slot.day_sitting) for key in keys)
