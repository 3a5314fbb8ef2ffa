"""Changing a reservation as its row has changed, by the actions that the desk uses."""

from contextlib import nullcontext
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any

from django.utils.translation import gettext as _

from booking.actions.arrive import mark_no_show, seat
from booking.actions.cancel import cancel, propose_cancellation
from booking.actions.change import change, propose_change
from booking.actions.correct_contact import correct_contact
from booking.actions.correct_earlier import correct_earlier
from booking.actions.waive_deposit import waive_deposit
from booking.actors import Actor, Channel
from booking.messages.notices import without_telling
from booking.models import Reservation, Status
from booking.ordering.amendments import amended
from booking.ordering.orders import AddOnWish, Change, Contact, Order
from booking.ordering.pricing import quote
from booking.ordering.quotes import Quote
from booking.payments.ledger import balance
from booking.spreadsheets import deposits
from booking.spreadsheets.facts import Known, Marker
from booking.spreadsheets.matching import Line
from booking.spreadsheets.reader.problems import Unreadable
from booking.spreadsheets.reader.questions import Answers
from booking.spreadsheets.saving import NOTE, Overtaken
from booking.stock.locking import lock_with_stock
from booking.stock.purchases import bought
from festivals.catalog import Catalog
from festivals.prices import ZERO
from festivals.refusals import Refusal

# The row has kept the rules by itself. The reason lets a correction forfeit nothing.
_BOOK = Actor(Channel.IMPORT, override=NOTE)
_CONTACT = {"name", "phone", "email"}
_OF_THE_TABLES = {"items", "deliver_to", "date", "guests", "set", "seating", "tables", "plan"}
_FOR_THE_DESK = {"total", "lines", "refunded", "disputed", "owed", "forfeited"}
_WISHES = {
    "date": ("date", "sitting", "window"),
    "items": ("items",),
    "deliver_to": ("deliver_to",),
    "guests": ("party_size",),
    "children": ("children",),
    "set": ("set_id",),
    "seating": ("seating_type",),
    "plan": ("table_plan", "party_size"),
} | {
    fact: (fact,)
    for fact in ("tables", "add_ons", "dietary", "notes", "infants", "baby_chairs", "wheelchair")
}
_MAY_BECOME: dict[str, set[str]] = {
    Status.HELD: {Status.CONFIRMED, Status.SEATED, Status.CANCELLED},
    Status.CONFIRMED: {Status.SEATED, Status.NO_SHOW, Status.CANCELLED},
    Status.NO_SHOW: {Status.SEATED},
}


@dataclass(frozen=True)
class Update:
    line: Line
    known: Known
    earlier: Decimal  # what is to stand as received earlier
    status: str = ""
    fate: str = ""  # of a cancelled booking's deposit
    wishes: Change | None = None
    after: Quote | None = None

    @property
    def frees_tables(self) -> bool:
        return self.status in (Status.CANCELLED, Status.NO_SHOW)


def why_not(line: Line, known: Known) -> str:
    """What keeps a row from updating its reservation, if anything."""
    changed, money, status = set(line.changes), known.record.money, line.facts["status"]
    if known.ended:
        return "" if changed <= _CONTACT else _("That booking has ended, so it cannot be updated.")
    if "status" in changed and status not in _MAY_BECOME.get(known.facts["status"], ()):
        return _("A book cannot give that booking this status. Change it at the desk.")
    lowered = "paid" in changed and known.earlier_given(line.entry.money.paid) < known.earlier
    if (
        changed & _FOR_THE_DESK
        or (lowered and money.credit < money.paid)
        or ("paid" in changed and known.reservation.settled_at)
    ):
        return _("A book cannot change that booking's price or refunds. Change them at the desk.")
    return ""


def planned(catalog: Catalog, line: Line, known: Known, answers: Answers) -> Update:
    """Raises `Unreadable` or `Refusal`. Nothing is changed."""
    paid = line.entry.money.paid
    update = Update(
        line,
        known,
        known.earlier_given(paid) if "paid" in line.changes else known.earlier,
        line.facts["status"] if "status" in line.changes else "",
    )
    credit = known.record.money.credit + update.earlier - known.earlier
    if update.status == Status.CANCELLED:
        return _with_fate(catalog, update, credit, answers) if credit else update
    if wishes := _wishes(line, known):
        if isinstance(line.entry.priced, Refusal) and _OF_THE_TABLES & set(line.changes):
            raise line.entry.priced
        before = bought(known.reservation)
        after = quote(catalog, amended(catalog, before, wishes), actor=_BOOK, previous=before)
        update = update if after == before else replace(update, wishes=wishes, after=after)
    bill = update.after or known.reservation
    if update.earlier > known.earlier and bill.bill_known and credit > bill.total:
        message = _("%(paid)s is more than the whole bill of %(total)s. Correct the book.")
        raise Unreadable(message, paid=catalog.money(credit), total=catalog.money(bill.total))
    return update


def _with_fate(catalog: Catalog, update: Update, credit: Decimal, answers: Answers) -> Update:
    percent = update.known.reservation.refund_percent()
    terms = {deposits.BY_TERMS: _("Refund %(n)s per cent, as its terms say") % {"n": percent}}
    fate = deposits.fate_of(catalog, update.line.entry, credit, terms, answers)
    return replace(
        update, fate=fate, earlier=ZERO if fate == deposits.UNCOUNTED else update.earlier
    )


def _wishes(line: Line, known: Known) -> Change | None:
    order, reservation = line.entry.order, known.reservation
    wanted: dict[str, Any] = {
        name: getattr(order, name)
        for fact in line.changes
        for name in _WISHES.get(fact, ())
        if name in type(order).model_fields
    }
    if (
        "party_size" in wanted
        and isinstance(order, Order)
        and order.tables == reservation.table_count
    ):
        wanted["tables"] = order.tables

    def is_the_books(fact: str) -> bool:
        return known.said.get(fact) == Marker().one(fact, known.facts[fact])

    # What the guest or the desk has added, such as an allergy, is never written over.
    if "notes" in wanted and not is_the_books("notes"):
        lines = [*reservation.notes.splitlines(), *order.notes.splitlines()]
        wanted["notes"] = "\n".join(dict.fromkeys(lines))
    if "dietary" in wanted and not is_the_books("dietary"):
        wanted["dietary"] = sorted({*reservation.dietary, *wanted["dietary"]})
    for listed in filter(is_the_books, wanted.keys() & {"add_ons", "items"}):
        had = (AddOnWish(id=x.key, quantity=0) for x in known.record.extras if x.add_on_id)
        wanted[listed] = [*had, *wanted[listed]]
    return Change.model_construct(**wanted) if wanted else None


def apply(update: Update, *, by: str) -> None:
    """In the caller's transaction. A guest who booked through Reunion is told, as by the desk."""
    known, after, actor = update.known, update.after, replace(_BOOK, name=by)
    pk, seen = known.reservation.pk, known.reservation
    reservation = lock_with_stock(
        pk, slots=after.slot_ids if after else (), add_ons=after.add_on_ids if after else ()
    )
    moved_on = (reservation.revision, reservation.status) != (seen.revision, seen.status)
    if moved_on or balance(reservation) != known.record.money:
        raise Overtaken
    imported = reservation.channel == Channel.IMPORT
    with without_telling(reservation) if imported else nullcontext():
        if corrected := _CONTACT & set(update.line.changes):
            theirs = {
                fact: getattr(update.line.entry.contact if fact in corrected else reservation, fact)
                for fact in _CONTACT
            }
            contact = Contact(**theirs, whatsapp=reservation.whatsapp)
            correct_contact(reservation_id=pk, contact=contact, actor=actor)
        # Money goes down before the bill does and up after it, so that no refund arises between.
        if update.earlier < known.earlier:
            correct_earlier(reservation_id=pk, amount=update.earlier, actor=actor)
        if update.wishes:
            reservation = Reservation.objects.get(pk=pk)
            agreed = propose_change(reservation, update.wishes, actor=actor)
            change(reservation, update.wishes, agreed=agreed, actor=actor)
        if update.earlier > known.earlier:
            correct_earlier(reservation_id=pk, amount=update.earlier, actor=actor)
        if update.status:
            _give_status(Reservation.objects.get(pk=pk), update, actor)


def _give_status(reservation: Reservation, update: Update, actor: Actor) -> None:
    pk = reservation.pk
    if update.status == Status.CANCELLED:
        refunds = {deposits.KEPT: ZERO, deposits.OWED: balance(reservation).credit}
        refund = refunds.get(update.fate)
        agreed = propose_cancellation(reservation, actor=actor, refund=refund)
        cancel(reservation_id=pk, actor=actor, agreed=agreed, refund=refund)
    elif update.status == Status.SEATED:
        seat(reservation_id=pk, actor=actor)
    elif update.status == Status.NO_SHOW:
        mark_no_show(reservation_id=pk, actor=actor)
    elif update.status == Status.CONFIRMED and reservation.hold_until:
        waive_deposit(reservation_id=pk, actor=actor)
