"""What a book would do: each row is new, the same, or like a reservation. Nothing is written."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from hashlib import blake2b

from django.db.models import prefetch_related_objects
from django.utils.timezone import now
from django.utils.translation import gettext as _

from booking.actors import Actor, Channel
from booking.models import Claim, Reservation, Status
from booking.ordering.quotes import Quote
from booking.spreadsheets import deposits, updating
from booking.spreadsheets.columns import COLUMNS
from booking.spreadsheets.entries import ENDED, Entry, fault_in
from booking.spreadsheets.facts import Known, alike, changes, in_words
from booking.spreadsheets.matching import KEEP, UNSURE, UPDATE, Line, absent, matched
from booking.spreadsheets.models import ImportedRow
from booking.spreadsheets.reader.cells import bare
from booking.spreadsheets.reader.problems import Finding, Place, Question, Unreadable
from booking.spreadsheets.reader.questions import Answers
from booking.spreadsheets.saving import Newcomer
from booking.spreadsheets.titles import LEAVE
from booking.stock.availability import add_ons_left, levels
from booking.stock.claims import claims_for
from booking.stock.daily import DailyUse
from festivals.catalog import Catalog
from festivals.refusals import Code, Refusal

NEW, SAME, ADD, EACH = "new", "same", "add", "each"

_RULES = (Code.SITTING_CLOSED, Code.SEATING_NOT_ALLOWED, Code.MENU_NOT_OFFERED)
_MOST_COMPARED = 20  # of the rows on one phone at one sitting
_ALWAYS_SHOWN = {"name", "phone", "date", "guests", "set", "paid", "status"}
_SHOWN_OF_TAKEAWAY = _ALWAYS_SHOWN - {"guests", "set"} | {"items"}


@dataclass
class Plan:
    outcomes: dict[Place, str] = field(default_factory=dict)  # NEW, SAME, UPDATE, KEEP or LEAVE
    newcomers: list[Newcomer] = field(default_factory=list)
    updates: list[updating.Update] = field(default_factory=list)
    links: list[ImportedRow] = field(default_factory=list)  # of rows that change nothing
    absent: list[Known] = field(default_factory=list)
    problems: list[Finding] = field(default_factory=list)

    @property
    def digest(self) -> str:
        """Differs if it would do anything else."""
        new = [each.entry.place for each in self.newcomers]
        updates = [(x.known.facts, x.line.changes, x.earlier, x.fate) for x in self.updates]
        return _digest((new, updates))


def reconcile(
    catalog: Catalog, entries: list[Entry], known: list[Known], answers: Answers, changed: str
) -> Plan:
    """`changed` is what becomes of changed rows, KEEP or UPDATE, unless staff say otherwise."""
    lines = matched(catalog, entries, known)
    reconciler = _Reconciler(catalog, answers, changed)
    for line in sorted(lines, key=lambda line: line.known is None):
        try:
            reconciler.decide(line)
        except (Unreadable, Refusal) as fault:
            reconciler.refuse(line.entry, fault)
    reconciler.seat()
    reconciler.plan.absent = list(absent(lines, known))
    return reconciler.plan


def link_of(line: Line, known: Known) -> ImportedRow:
    """Remembers the row as it now is. A column that this book lacks stays as it was last seen."""
    return ImportedRow(reservation=known.reservation, key=line.key, said=known.said | line.marks)


def _digest(value: object) -> str:
    return blake2b(repr(value).encode(), digest_size=16).hexdigest()


class _Reconciler:
    def __init__(self, catalog: Catalog, answers: Answers, changed: str) -> None:
        self.catalog, self.answers, self.changed, self.plan = catalog, answers, changed, Plan()
        self.guests: dict[object, list[Entry]] = defaultdict(list)  # by whose and when

    def decide(self, line: Line) -> None:
        entry, known = line.entry, line.known
        outcome = self._beside(line, known) if known else self._unless_twin(line)
        if outcome in (NEW, ADD):
            if isinstance(entry.priced, Refusal):
                raise entry.priced
            money = deposits.accounted_for(self.catalog, entry, entry.priced, self.answers)
            link = ImportedRow(key=line.key, said=line.marks)
            self.plan.newcomers.append(Newcomer(replace(entry, money=money), link, entry.priced))
        elif known and outcome == UPDATE:
            self.plan.updates.append(updating.planned(self.catalog, line, known, self.answers))
        elif known and outcome == SAME and not line.marks.items() <= known.said.items():
            self.plan.links.append(link_of(line, known))
        elif known and outcome == KEEP:
            link = known.link or ImportedRow(reservation=known.reservation)
            link.kept = _digest(sorted(line.marks.items()))
            self.plan.links.append(link)
        self.plan.outcomes[entry.place] = NEW if outcome == ADD else outcome

    def refuse(self, entry: Entry, fault: Unreadable | Refusal) -> None:
        if isinstance(fault, Refusal):
            why = fault.message.for_staff()
            if fault.code in _RULES:
                why += " " + _("To allow it, say why in a column headed Override reason.")
            fault = fault_in(fault.field, why)
        self.plan.problems.append(entry.row.finding(fault))

    def _beside(self, line: Line, known: Known) -> str:
        if line.entry.status not in ENDED:
            for facts in (line.facts, known.facts):
                self.guests[_whose(facts)].append(line.entry)
            self.guests[bare(known.reservation.reference)].append(line.entry)
        by_key = known.link is not None and known.link.key == line.key
        line.changes = changes(line.entry, line.facts, line.marks, known, by_key=by_key)
        if not line.changes and line.trust != UNSURE:
            return SAME
        return self.answers.ask(self._like(line, known))

    def _like(self, line: Line, known: Known) -> Question:
        reservation, why_not = known.reservation, updating.why_not(line, known)
        options = {} if why_not else {UPDATE: _("Update that booking")}
        options |= {
            KEEP: _("Keep that booking as it is"),
            ADD: _("Add this as another booking"),
            LEAVE: _("Leave this row out for now"),
        }
        declined = known.link and known.link.kept == _digest(sorted(line.marks.items()))
        for_all = self._for_all()
        usual = for_all if for_all in line.trust & options.keys() else KEEP if declined else ""
        sides = [
            {
                "label": COLUMNS[fact].title.for_staff(),
                "book": in_words(self.catalog, fact, line.facts[fact])
                if fact in line.facts
                else "",
                "booking": in_words(self.catalog, fact, known.facts[fact]),
                "changed": fact in line.changes,
            }
            for fact in COLUMNS
            if fact in (_SHOWN_OF_TAKEAWAY if reservation.is_takeaway else _ALWAYS_SHOWN)
            or fact in line.changes
        ]
        said = _("It is like %(reference)s, %(name)s.") % vars(reservation)
        differences = (
            f"{x['label']}: {x['booking'] or '–'} → {x['book'] or '–'}."
            for x in sides
            if x["changed"]
        )
        return line.entry.row.question(
            f"like {reservation.reference}",
            " ".join([said, *differences, why_not]).strip(),
            options,
            usual,
            sides=sides,
            why_not=why_not,
            reservation=reservation.pk,
            reference=reservation.reference,
            covered=bool(line.trust),
        )

    def _for_all(self) -> str:
        options = {
            EACH: _("Decide for each"),
            UPDATE: _("Update their bookings"),
            KEEP: _("Keep their bookings as they are"),
        }
        text = _("For all changed rows that are plainly the same guest")
        return self.answers.ask(Question("changed", "changed", text, options, self.changed or EACH))

    def _unless_twin(self, line: Line) -> str:
        """A row pasted twice must not take two tables."""
        entry = line.entry
        if entry.status in ENDED:
            return NEW
        others = self.guests[_whose(line.facts)]
        twins = [each for each in others[:_MOST_COMPARED] if _are_twins(entry, each)]
        twins += self.guests.get(bare(entry.reference), ())
        others.append(entry)
        if not twins:
            return NEW
        text = _("%(place)s has the same guest. Is this a second booking?")
        options = {ADD: _("Add this as another booking"), LEAVE: _("Leave this row out for now")}
        question = entry.row.question("twin", text % {"place": twins[0].place}, options)
        return self.answers.ask(question)

    def seat(self) -> None:
        """In the order of saving: what frees tables, what moves them, and then what is new."""
        stock, plan = _Stock(self.catalog), self.plan
        plan.updates.sort(key=lambda each: not each.frees_tables)
        moving = [each for each in plan.updates if each.frees_tables or each.after]
        prefetch_related_objects([each.known.reservation for each in moving], "claims")
        for update in moving:
            own = stock.give_back(update.known.reservation)
            if update.after and not update.frees_tables:
                stock.count(self._claims(stock, update.line.entry, update.after) or own, 1)
        plan.newcomers.sort(key=lambda each: each.entry.number)
        for new in plan.newcomers:
            if new.entry.status not in (*ENDED, Status.NO_SHOW):
                new.claims.extend(self._claims(stock, new.entry, new.quote))
                stock.count(new.claims, 1)

    def _claims(self, stock: _Stock, entry: Entry, priced: Quote) -> list[Claim]:
        actor, counted = Actor(Channel.IMPORT), stock.levels
        try:
            return claims_for(
                self.catalog,
                priced,
                actor=actor,
                counted=counted,
                add_ons=stock.add_ons,
                daily=stock.daily,
            )
        except Refusal as refusal:
            self.refuse(entry, refusal)
            return []


def _whose(facts: dict[str, str]) -> tuple[str, str]:
    return facts.get("phone") or bare(facts["name"]), facts["date"]


def _are_twins(one: Entry, other: Entry) -> bool:
    told_apart = one.reference and other.reference and bare(one.reference) != bare(other.reference)
    return not told_apart and alike(one.contact.name, other.contact.name)


class _Stock:
    """What would be left, as each row takes its turn."""

    def __init__(self, catalog: Catalog) -> None:
        self.levels, self.daily = levels(catalog), DailyUse(catalog, catalog.days)
        self.add_ons = Counter(add_ons_left(each.pk for each in catalog.add_ons.values()))

    def give_back(self, reservation: Reservation) -> list[Claim]:
        claims = [x for x in reservation.claims.all() if x.until is None or x.until > now()]
        self.count(claims, -1)
        return claims

    def count(self, claims: list[Claim], sign: int) -> None:
        self.daily.count(claims, sign)
        for claim in claims:
            if claim.slot_id in self.levels:
                level = self.levels[claim.slot_id]
                self.levels[claim.slot_id] = level._replace(used=level.used + sign * claim.quantity)
            elif claim.add_on_id and claim.add_on_id in self.add_ons:
                self.add_ons[claim.add_on_id] -= sign * claim.quantity
