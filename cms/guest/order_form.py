"""The one form with which a guest books or changes, and what it shows as they choose."""

from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from django.http import QueryDict
from django.utils.functional import cached_property
from django.utils.safestring import SafeString

from booking.actions.change import propose_change
from booking.actions.join_waitlist import can_wait
from booking.actions.reserve import propose_booking
from booking.actors import GUEST
from booking.models import Reservation
from booking.ordering.cautions import unmet_needs
from booking.ordering.choices import one_of
from booking.ordering.inputs import invalid, parse_form
from booking.ordering.orders import Change, Order
from booking.ordering.quotes import Proposal, Quote
from booking.ordering.table_plans import other_count
from booking.planning.layouts import layouts
from booking.planning.planner import Party
from booking.stock.availability import Level, levels
from booking.stock.offers import public_offers
from booking.stock.purchases import bought
from cms.guest.forms import Form
from cms.guest.grid import Grid, read_date, serves, stock_state
from cms.guest.menus import MenuCard, menu_cards, quoted_price
from cms.guest.offers import offer_fields
from cms.guest.order_fields import codes, drop_outdated_tables
from cms.guest.pages import part
from cms.guest.summary import Choice, choice, party_text
from cms.order_fields import ADD_ON, CHOICES, COUNTS, plan_of, read, set_plan, tables_now
from festivals.a_la_carte import a_la_carte_text
from festivals.catalog import Catalog
from festivals.dietary import DIETARY_TEXT
from festivals.models import DaySitting, SetMenu
from festivals.offers import OfferRule
from festivals.refusals import Code, Refusal
from festivals.sets import A_LA_CARTE, set_as_wish
from festivals.text import Text
from tenants.versions import per_version

USUAL_PARTY = 10
MOST_TABLES_TOLD = 10  # more would not fit in a tool's result


@dataclass(kw_only=True)
class OrderForm(Form):
    """`refusal` is why a submitted form was refused; `objection`, why its choices would be."""

    catalog: Catalog
    reservation: Reservation | None = None
    whole: bool = True  # the form is drawn anew, grid and all
    proposal: Proposal | None = field(default=None, init=False)
    objection: Refusal | None = field(default=None, init=False)
    tables_dropped: bool = field(default=False, init=False)

    def __post_init__(self) -> None:
        """A link or an agent may spell a code in any case, and the form must still tick it."""
        for name, keys in codes(self.catalog).items():
            if (typed := self.typed.get(name)) and typed not in keys:
                with suppress(Refusal):
                    self.typed[name] = one_of(keys, typed, name)
        self.tables_dropped = drop_outdated_tables(self.typed)

    def suggest(self) -> None:
        """Fill in what a link left out, so that the usual party has little to do."""
        typed = self.typed
        if not typed.get("partySize"):
            typed["partySize"] = str(self.menu.size if self.menu else USUAL_PARTY)
        if "setId" not in typed:
            self.suggest_set()
        if not typed.get("seatingType") and self.catalog.seatings:
            seatings, set_id = self.catalog.seatings, typed.get("setId", "")
            typed["seatingType"] = max(
                seatings, key=lambda key: (serves(seatings[key], set_id), bool(self._left.get(key)))
            )

    def suggest_set(self) -> bool:
        """Until the guest picks a set, it follows the party. True if this changed it."""
        typed, catalog = self.typed, self.catalog
        try:
            party = parse_form(Party, self.values("partySize"))
            ways = layouts(catalog, party.party_size)
        except Refusal:
            ways = []  # pricing the form will say what is wrong with this party
        seating, needs = typed.get("seatingType"), set(typed.getlist("dietary"))
        best = min(
            (way for way in ways if not self.when or self.when.day.date in way.dates),
            key=lambda way: (not needs <= set(way.served.dietary), way.seating.key != seating),
            default=None,
        )
        before = typed.get("setId")
        typed["setId"] = best.served.key if best else before or next(iter(catalog.sets), "")
        typed["suggested"] = "yes"
        return typed["setId"] != before

    def order(self) -> Order:
        if not self.typed.get("sitting"):
            raise invalid("sitting", "Choose a sitting.", "请选择时段。")
        return read(Order, self.typed)

    def price(self) -> None:
        """Work out what the choices come to, or what stands in their way."""
        try:
            if self.reservation:
                change = read(Change, self.typed)
                self.proposal = propose_change(self.reservation, change, actor=GUEST)
            else:
                order, counted = self.order(), self._counted
                self.proposal = propose_booking(self.catalog, order, actor=GUEST, counted=counted)
        except Refusal as refusal:
            self.objection = refusal

    def rearrange(self, intent: str) -> None:
        """Obey a button that starts, lengthens, shortens or ends the table-by-table plan."""
        typed, plan = self.typed, plan_of(self.typed)
        if intent == "plan":
            booked = bought(self.reservation) if self.reservation else None
            set_plan(typed, tables_now(self.catalog, typed, booked))
        elif intent == "add":
            set_plan(typed, plan + plan[-1:])
        elif intent.startswith("remove-") and len(plan) > 1:
            set_plan(typed, [row for n, row in enumerate(plan, 1) if intent != f"remove-{n}"])
        elif intent == "alike" and plan:
            typed["setId"], typed["seatingType"] = plan[0]["setId"], plan[0]["seatingType"]
            guests = [row["guests"] for row in plan if row["guests"].isdecimal()]
            typed["partySize"] = str(sum(int(each[:4]) for each in guests))
            set_plan(typed, [])

    @cached_property
    def when(self) -> DaySitting | None:
        date = read_date(self.typed.get("date"))
        return self.catalog.sittings_on(date).get(self.typed.get("sitting", "")) if date else None

    @property
    def menu(self) -> SetMenu | None:
        return self.catalog.menus.get(self.typed.get("setId", ""))

    @property
    def a_la_carte(self) -> bool:
        return self.typed.get("setId") == A_LA_CARTE.key

    @property
    def offers(self) -> SafeString:
        kept = bought(self.reservation) if self.reservation and self.catalog.offers else None
        return offer_fields(self.catalog, self, kept, takeaway=False)

    @property
    def card(self) -> MenuCard | None:
        return menu_cards(self.catalog).get(self.typed.get("setId", ""))

    @cached_property
    def grid(self) -> Grid:
        return Grid(
            self.catalog,
            week=read_date(self.typed.get("turn") or self.typed.get("week")),
            date=read_date(self.typed.get("date")),
            sitting=self.typed.get("sitting", ""),
            as_choices=True,
        )

    @property
    def set_choices(self) -> SafeString:
        later = self.typed.get("setId") == ""
        may_wait = not self.reservation.menu_chosen if self.reservation else None
        may_wait = self.catalog.festival.menu_later if may_wait is None else may_wait
        chosen = A_LA_CARTE.key if self.a_la_carte else self.menu.key if self.menu else ""
        offers = () if self.reservation else public_offers(self.catalog)
        return _set_choices(self.catalog, chosen, may_wait, later, offers)

    @cached_property
    def _left(self) -> dict[str, int]:
        slots = self.catalog.slots_of(self.when) if self.when and not self.when.closed else {}
        ids = {key: slot.pk for key, slot in slots.items() if slot.tables}
        counts = (self._counted or levels(self.catalog, ids.values())) if ids else {}
        return {key: counts[pk].left() for key, pk in ids.items()}

    @property
    def _counted(self) -> dict[int, Level] | None:
        """The grid's counts, if it is being drawn and has the chosen day."""
        shown = self.whole and read_date(self.typed.get("date")) in self.grid.dates
        return self.grid.counts if shown else None

    @property
    def seatings(self) -> list[tuple[str, Text, str, Text]]:
        """Each one's key and name, its state as in the grid, and what the guest should know."""
        rows = []
        for key, seating in self.catalog.seatings.items():
            if not serves(seating, self.typed.get("setId", "")):
                stock = "closed", Text("Not with this set", "不适用此套餐")
            elif seating.has_steps and self.typed.get("wheelchair"):
                stock = "closed", Text("Has steps", "有台阶")
            elif key in self._left:
                stock = stock_state(self._left[key])
            else:
                stock = ("closed", Text("Not open", "不开放")) if self.when else ("", Text())
            rows.append((key, seating.title, *stock))
        return rows

    @property
    def seating_choices(self) -> SafeString:
        chosen = self.typed.get("seatingType")
        return _seating_choices(
            self.catalog, tuple(self.seatings), chosen if chosen in self.catalog.seatings else ""
        )

    @cached_property
    def plan(self) -> list[dict[str, str]]:
        return plan_of(self.typed)

    @property
    def folds(self) -> SafeString:
        """More tables, add-ons and needs, which most parties leave alone."""
        names = [*_needs(self.catalog), *(ADD_ON + key for key in self.catalog.add_ons)]
        used = {name for name in names if self.typed.get(name) not in (None, "", "0")}
        if not (used or self.refusal or self.plan or self.typed.get("tables")):
            return _untouched_folds(self.catalog)
        return _folds(self.catalog, self, used | self.errors.keys(), alike=not self.plan)

    @property
    def verdict(self) -> Refusal | None:
        """An objection worth showing. A form that is only unfinished has none."""
        refusal = self.objection
        unfinished = refusal and refusal.code == Code.INVALID_INPUT
        if unfinished and refusal and (not refusal.field or not self.typed.get("sitting")):
            return None
        return refusal

    @property
    def verdict_label(self) -> Text:
        bad_input = self.verdict and self.verdict.code == Code.INVALID_INPUT
        return self.label(self.verdict.field) if self.verdict and bad_input else Text()

    @property
    def alternatives(self) -> list[Choice]:
        offered = self.objection.alternatives if self.objection else []
        return [choice(self.catalog, each) for each in offered]

    @property
    def may_wait(self) -> bool:
        refusal = self.objection
        full = refusal and (refusal.code, refusal.field) == (Code.SOLD_OUT, "sitting")
        return bool(full and not self.reservation and can_wait(self.catalog, self.order()))

    @property
    def unmet(self) -> Text:
        return unmet_needs(self.proposal.quote) if self.proposal else Text()

    @cached_property
    def table_choice(self) -> list[Quote]:
        """The party at crowded tables and at roomy ones, where it can have either."""
        if self.proposal is None or self.plan:
            return []
        if not (count := other_count(self.catalog, self.proposal.quote)):
            return []
        typed = self.typed.copy()
        typed["tables"] = str(count)
        other = OrderForm(typed, catalog=self.catalog, reservation=self.reservation, whole=False)
        other.price()
        both = [self.proposal.quote, other.proposal.quote] if other.proposal else []
        return sorted(both, key=lambda quote: len(quote.tables))

    @property
    def party(self) -> Text:
        return party_text(self.proposal.quote) if self.proposal else Text()

    def selection(self) -> dict[str, Any]:
        """What an agent is told that the guest has chosen."""
        try:
            wishes = read(Change, self.typed).as_json()
        except Refusal:
            wishes = {name: str(value)[:40] for name, value in self.values(*CHOICES).items()}
        wishes["addOns"] = [wish for wish in wishes.get("addOns", ()) if wish["quantity"]]
        wishes.pop("notes", None)
        wishes |= set_as_wish(wishes.get("setId"))
        if len(plan := wishes.get("tablePlan", ())) > MOST_TABLES_TOLD:
            wishes |= {"tablePlan": None, "tables": len(plan)}
        if self.proposal:
            wishes["total"] = str(self.proposal.quote.total)
        if self.reservation:
            wishes["reference"] = self.reservation.reference
        return {name: value for name, value in wishes.items() if value}


@per_version
def _set_choices(
    catalog: Catalog, chosen: str, may_wait: bool, later: bool, offers: tuple[OfferRule, ...]
) -> SafeString:
    return part(
        "set_choices",
        cards=menu_cards(catalog, offers).values(),
        chosen=chosen,
        may_wait=may_wait,
        later=later,
        plain=A_LA_CARTE,
        a_la_carte=a_la_carte_text(catalog),
    )


@per_version
def _seating_choices(
    catalog: Catalog, seatings: tuple[tuple[str, Text, str, Text], ...], chosen: str
) -> SafeString:
    rows = [(catalog.seatings[key], state, note) for key, _title, state, note in seatings]
    return part("seating_choices", seatings=rows, chosen=chosen)


def _needs(catalog: Catalog) -> set[str]:
    """The last fold's fields. Children that have a price are asked about at the top instead."""
    names = {*COUNTS, "dietary", "notes", "wheelchair"}
    return names - {"children"} if catalog.prices_children else names


@per_version
def _untouched_folds(catalog: Catalog) -> SafeString:
    return _folds(catalog, Form(QueryDict()), set(), alike=True)


def _folds(catalog: Catalog, form: Form, in_use: set[str], *, alike: bool) -> SafeString:
    add_ons = [
        (
            item,
            quoted_price(catalog, item.price, item.basis, item.tax_rate),
            form.typed.get(ADD_ON + key, ""),
        )
        for key, item in catalog.add_ons.items()
    ]
    return part(
        "folds",
        form=form,
        alike=alike,
        add_ons=add_ons,
        add_ons_open=any(name.startswith("addOn") for name in in_use),
        needs_open=bool(in_use & _needs(catalog)),
        asks_children="children" in _needs(catalog),
        diets=DIETARY_TEXT,
        ticked=form.typed.getlist("dietary"),
    )
