"""Whose each line of money in is, or may be. Nothing here changes anything."""

import datetime as dt
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum

from django.db.models import QuerySet
from django.utils.timezone import localdate, now

from booking.actions.match_line import Credit, Match
from booking.guests.references import reference_parts
from booking.models import BankLine, Company, Reservation, TransferReceipt
from booking.payments.account import accounts_of
from booking.payments.bank_lines import Effect, banked_payments, effect_of, lacking
from booking.statements.clues import Clue, People, References, words_of
from festivals.models import Festival

MOST_SUGGESTED = 3
_LONG_OVER = dt.timedelta(days=60)  # a booking so long before a statement is not looked for in it
_POSTING = dt.timedelta(days=5)  # how much later than a transfer its bank may date it
_DAY = dt.timedelta(days=1)
_WEIGHTS = {
    Clue.NAMED: 1000,
    Clue.REFERENCE: 200,
    Clue.NEARLY: 60,
    Clue.PHONE: 40,
    Clue.NAME: 30,
    Clue.RESEMBLES: 25,
    Clue.PART_OF_NAME: 10,
    Clue.SUM: 12,
    Clue.RECEIPT: 5,
    Clue.BOOKED: 2,
}


class Verdict(StrEnum):
    SURE = "sure"
    LIKELY = "likely"  # its first suggestion has the reference, or nearly, and no rival
    POSSIBLE = "possible"
    UNMATCHED = "unmatched"
    RECORDED = "recorded"  # from this statement or an earlier one


@dataclass(frozen=True)
class Suggestion:
    match: Match
    reference: str
    clues: list[Clue]
    lacks: Decimal

    @property
    def mark(self) -> str:
        """The same wherever a later plan puts it."""
        return f"{self.match.reservation_id} {self.match.effect}"


@dataclass(frozen=True)
class Item:
    credit: Credit
    verdict: Verdict
    suggestions: list[Suggestion]  # the best first
    left_before: bool = False  # staff finished an earlier statement without matching it

    def picked(self, ticked: Mapping[str, str]) -> int | None:
        """The place of the suggestion that staff chose. A sure one is chosen until they object."""
        marks = [each.mark for each in self.suggestions]
        if self.credit.key not in ticked:
            return 0 if self.verdict == Verdict.SURE else None
        mark = ticked[self.credit.key]
        return marks.index(mark) if mark in marks else None


@dataclass(frozen=True)
class Plan:
    seen_at: dt.datetime
    items: list[Item]

    def having(self, *verdicts: Verdict) -> list[Item]:
        return [item for item in self.items if item.verdict in verdicts]


def plan_for(
    credits: list[Credit], bookings: QuerySet[Reservation], named: Mapping[str, str] | None = None
) -> Plan:
    """`named` has the references that staff typed, by the key of their line."""
    seen_at, named = now(), named or {}
    keys = {credit.key for credit in credits}
    known = {line.key: line for line in BankLine.objects.filter(key__in=keys)}
    since = min([localdate(), *(credit.date for credit in credits)]) - _LONG_OVER
    matcher = _Matcher(bookings.filter(day_sitting__day__date__gte=since), keys)
    items: dict[str, Item] = {}
    # The sure ones go first, so that the others are judged by what is then still due.
    for credit in credits:
        line = known.get(credit.key)
        if line and line.payment_id:
            items[credit.key] = Item(credit, Verdict.RECORDED, [])
        elif not (line or credit.key in named) and (sure := matcher.sure(credit)):
            items[credit.key] = Item(credit, Verdict.SURE, [sure])
    for credit in (each for each in credits if each.key not in items):
        line = known.get(credit.key)
        found = matcher.suggestions(credit, named.get(credit.key, ""))
        verdict = Verdict.POSSIBLE if found else Verdict.UNMATCHED
        if found and not line and matcher.is_likely(credit, found):
            verdict = Verdict.LIKELY
        left = bool(line and not line.undone and credit.key not in named)
        items[credit.key] = Item(credit, verdict, found, left)
    return Plan(seen_at, [items[credit.key] for credit in credits])


@dataclass(frozen=True)
class _Payment:
    """One in the ledger that no line of this statement accounts for yet."""

    pk: int
    amount: Decimal
    recorded_on: dt.date
    banked_on: dt.date | None  # by another statement, which may word the same line otherwise


class _Matcher:
    def __init__(self, bookings: QuerySet[Reservation], keys: set[str]) -> None:
        self.accounts = accounts_of(list(bookings.defer("kept_terms")))
        self.lacks = {pk: lacking(account) for pk, account in self.accounts.items()}
        self.spoken_for: dict[int, Decimal] = defaultdict(Decimal)  # by likely lines
        self.payments = _unaccounted(bookings, keys)
        self.receipts: dict[int, set[dt.date]] = defaultdict(set)
        sent = TransferReceipt.objects.filter(reservation__in=bookings)
        for pk, at in sent.values_list("reservation", "sent_at"):
            self.receipts[pk].add(self._day(pk, at))
        everyone = [account.reservation for account in self.accounts.values()]
        self.references = References(everyone, set(Festival.objects.values_list("code", flat=True)))
        self.people = People()
        self.by_sum: dict[tuple[Decimal, dt.date | None], set[int]] = defaultdict(set)
        for booking in everyone:
            self._index(booking)
        for pk, name in Company.objects.filter(reservation__in=bookings).values_list(
            "reservation", "name"
        ):
            self.people.add(pk, name)

    def _day(self, pk: int, at: dt.datetime) -> dt.date:
        return at.astimezone(self.accounts[pk].reservation.catalog.outlet.zone).date()

    def _index(self, booking: Reservation) -> None:
        pk = booking.pk
        sums = {self.lacks[pk], *(x.amount for x in self.payments[pk] if not x.banked_on)} - {0}
        if sums or self.payments[pk]:
            self.people.add(pk, booking.name, booking.phone)
        for amount in sums:
            for day in (None, *self.receipts[pk]):
                self.by_sum[amount, day].add(pk)

    def sure(self, credit: Credit) -> Suggestion | None:
        """It bears one booking's reference, and can be only what is due or only what is known."""
        found = self.references.in_words(words_of(credit.words))
        if list(found.values()) != [Clue.REFERENCE]:
            return None
        [pk] = found
        known, is_due = self._known(pk, credit), credit.amount == self.lacks[pk]
        best = self._suggest(pk, credit, {Clue.REFERENCE})[0]
        if known and not is_due and credit.date <= known.recorded_on + _POSTING:
            self.payments[pk].remove(known)
        elif is_due and not known and self.accounts[pk].stands:
            self.lacks[pk] -= credit.amount
        else:
            return None
        return best

    def suggestions(self, credit: Credit, named: str) -> list[Suggestion]:
        words = words_of(credit.words)
        clues: dict[int, set[Clue]] = defaultdict(set)
        for pk, clue in (*self.references.in_words(words).items(), *self.people.in_words(words)):
            clues[pk].add(clue)
        start, end = reference_parts(named)
        for pk, code in self.references.by_end.get(end, ()):
            if not start or start.endswith(code):
                clues[pk].add(Clue.NAMED)
        for day in (None, credit.date):
            if len(few := self.by_sum.get((credit.amount, day), ())) <= MOST_SUGGESTED:
                clues |= {pk: set() for pk in few if pk not in clues}
        for pk, found in clues.items():
            found |= self._circumstances(pk, credit)
        ranked = sorted((-_weight(found), pk) for pk, found in clues.items() if _tells(found))
        best = [pk for _weighs, pk in ranked[:MOST_SUGGESTED]]
        return [each for pk in best for each in self._suggest(pk, credit, clues[pk])]

    def is_likely(self, credit: Credit, found: list[Suggestion]) -> bool:
        first, pk = found[0], found[0].match.reservation_id
        clues, rivals = set(first.clues), {clue for each in found[1:] for clue in each.clues}
        if Clue.REFERENCE in clues:
            clear = Clue.REFERENCE not in rivals
        elif clues & {Clue.NAME, Clue.PHONE}:
            clear = bool(clues & {Clue.NEARLY, Clue.RESEMBLES}) and not any(
                _weight(set(each.clues)) >= _weight(clues) - _WEIGHTS[Clue.SUM]
                for each in found[1:]
            )
        else:
            strong = {Clue.NEARLY, Clue.NAME, Clue.PHONE}
            clear = {Clue.NEARLY, Clue.SUM} <= clues and not rivals & strong
        room = credit.amount <= self.lacks[pk] - self.spoken_for[pk]
        if not (clear and room and first.match.effect == Effect.PAYS):
            return False
        self.spoken_for[pk] += credit.amount
        return True

    def _known(self, pk: int, credit: Credit) -> _Payment | None:
        same = (x for x in self.payments[pk] if x.amount == credit.amount)
        return next((x for x in same if x.banked_on in (None, credit.date)), None)

    def _circumstances(self, pk: int, credit: Credit) -> set[Clue]:
        made_on = self.accounts[pk].reservation.made_on
        holds = {
            Clue.SUM: credit.amount == self.lacks[pk] or self._known(pk, credit),
            Clue.RECEIPT: any(abs(day - credit.date) <= _DAY for day in self.receipts[pk]),
            Clue.BOOKED: made_on <= credit.date <= made_on + _DAY,
        }
        return {clue for clue, true in holds.items() if true}

    def _suggest(self, pk: int, credit: Credit, clues: set[Clue]) -> list[Suggestion]:
        """Two, if it could be a payment that is recorded already or another like it."""
        account, lacks = self.accounts[pk], self.lacks[pk]
        matches = [Match(pk, effect_of(account, credit.amount, lacks))]
        if known := self._known(pk, credit):
            matches.insert(0, Match(pk, Effect.KNOWN, known.pk))
        said = [clue for clue in Clue if clue in clues]
        if Clue.NAME in clues:
            said = [clue for clue in said if clue != Clue.PART_OF_NAME]
        return [Suggestion(each, account.reservation.reference, said, lacks) for each in matches]


def _weight(clues: set[Clue]) -> int:
    return sum(_WEIGHTS[x] for x in clues if not (x == Clue.PART_OF_NAME and Clue.NAME in clues))


def _tells(clues: set[Clue]) -> bool:
    """Half a name, or a word like a reference, means nothing without the sum or each other."""
    weak = {Clue.PART_OF_NAME, Clue.RESEMBLES}
    return bool(clues - weak - {Clue.RECEIPT, Clue.BOOKED}) or weak <= clues


def _unaccounted(bookings: QuerySet[Reservation], keys: set[str]) -> dict[int, list[_Payment]]:
    rows = banked_payments().filter(reservation__in=bookings)
    listed = list(
        rows.values_list("pk", "reservation", "amount", "at", "bank_lines__key", "bank_lines__date")
    )
    done = {row[0] for row in listed if row[4] in keys}
    found: dict[int, list[_Payment]] = defaultdict(list)
    for pk, booking, amount, at, _key, date in listed:
        if pk not in done:
            done.add(pk)
            found[booking].append(_Payment(pk, amount, localdate(at), date))
    return found
