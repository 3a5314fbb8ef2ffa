"""What must hold after a fault. Each check yields what is wrong, inside the restaurant."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from django.db.models import Count, F, Q, Sum

from booking.desk.attention import needs_attention
from booking.messages.wording import Notice, heading_of
from booking.models import Extra, LedgerEntry, Method, Refund, Reservation, Status, Table
from tenants.models import Job


@dataclass
class Evidence:
    """What was seen outside Reunion."""

    guests: list
    payments: list  # the stand-in's statement
    mails: list  # (to, subject, Message-ID)


def nothing_is_oversold(_):
    """Counted from what guests bought, not from the claims that guard them."""
    sold = Table.objects.filter(reservation__in=Reservation.objects.standing())
    by_slot = sold.order_by().values("slot", "slot__tables").annotate(n=Count("*"))
    for each in by_slot.filter(n__gt=F("slot__tables")):
        yield f"slot {each['slot']} has {each['slot__tables']} tables, and sold {each['n']}"
    items = Extra.objects.filter(reservation__in=Reservation.objects.standing()).order_by()
    by_day = items.values("key", "add_on__per_day", "reservation__day_sitting__day")
    for each in by_day.annotate(n=Sum("quantity")).filter(n__gt=F("add_on__per_day")):
        yield f"{each['key']} has {each['add_on__per_day']} a day, and sold {each['n']}"


def no_offer_is_overused(_):
    """Counted from the bills, as the tables are."""
    lines = Extra.objects.filter(reservation__in=Reservation.objects.standing()).order_by()
    by_offer = lines.values("offer__name", "offer__most_uses")
    given = by_offer.annotate(n=Count("reservation", distinct=True))
    for name, most, n in given.values_list("offer__name", "offer__most_uses", "n"):
        if most and n > most:
            yield f"{name} has {most} uses, and is on {n} bills"


def bookings_are_as_told(seen):
    kept = defaultdict(list)
    for email, *booking in Reservation.objects.values_list("email", "reference", "status"):
        kept[email].append(tuple(booking))
    for guest in seen.guests:
        status = Status.CONFIRMED if guest.paid else Status.HELD
        status = Status.CANCELLED if guest.cancelled else status
        told = [(guest.reference, status.value)] if guest.reference else []
        # A request that was given up on may land after its repeat was refused. That hold lapses.
        landed_late = guest.retries and [each for _, each in kept[guest.email]] == [Status.HELD]
        if kept[guest.email] != told and not (landed_late and not told):
            yield f"{guest.email} was told {told}, and has {kept[guest.email]}"


def the_ledger_equals_stripes(seen):
    ours, theirs = Counter(), Counter()
    for entry in LedgerEntry.objects.filter(method=Method.STRIPE).select_related("payment"):
        ours[(entry.payment or entry).stripe_id, entry.kind] += int(entry.amount * 100)
    for payment in seen.payments:
        theirs[payment["payment_intent"], "payment"] = payment["paid"]
        theirs[payment["payment_intent"], "refund"] = payment["refunded"]
    for key in ours | theirs:
        if ours[key] != theirs[key]:
            yield f"the {key[1]} of {key[0]} is {ours[key]} here, and {theirs[key]} at Stripe"
    if (payers := sum(guest.paid for guest in seen.guests)) != len(seen.payments):
        yield f"{payers} guests paid, and Stripe has {len(seen.payments)} payments"
    for refund in Refund.objects.filter(state=Refund.State.OWED):
        yield f"a refund of {refund.amount} has not gone out"


def every_mail_arrives(seen):
    """A mail may come twice, if it is recognisably the same one."""
    letters = Counter((to, subject) for to, subject, _ in set(seen.mails))
    for guest in seen.guests:
        if guest.paid:
            notice = Notice.CANCELLED if guest.cancelled else Notice.CONFIRMED
            heading = heading_of(notice, Reservation(table_count=0 if guest.takeaway else 1))
            if (n := letters[guest.email, f"{heading} · {guest.reference}"]) != 1:
                yield f"{guest.email} has {n} of “{heading.en}”"


def nobody_must_step_in(seen):
    yield from (f"{each.email} gave up: {each.gave_up}" for each in seen.guests if each.gave_up)
    yield from (f"staff must see to: {matter.kind}" for matter in needs_attention())
    troubled = Q(state=Job.State.FAILED) | Q(state=Job.State.PENDING, attempts__gt=0)
    yield from (f"{job.name} is {job.state}: {job.error}" for job in Job.objects.filter(troubled))


CHECKS = {
    "stock": nothing_is_oversold,
    "offers": no_offer_is_overused,
    "bookings": bookings_are_as_told,
    "ledger": the_ledger_equals_stripes,
    "mail": every_mail_arrives,
    "unaided": nobody_must_step_in,
}


def findings(seen):
    """What is wrong, by the name of each check that fails."""
    return {name: wrong for name, check in CHECKS.items() if (wrong := list(check(seen)))}
