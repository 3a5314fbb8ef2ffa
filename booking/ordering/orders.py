"""What a party asks for. The descriptions are what agents read in the tools' schemas."""

from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import Field

from booking.ordering.inputs import (
    Count,
    Date,
    Email,
    Few,
    Input,
    Key,
    KeyOrNone,
    Line,
    Name,
    Notes,
    Some,
    parse,
)
from festivals.dietary import Dietary
from festivals.typed import read_phone

MOST_TABLES = 200
NO_OFFER = "-"  # as `offerId`, it takes every offer off; no short code can be this

Diets = Annotated[list[Dietary], Field(max_length=8)]


class TableWish(Input):
    set_id: Key | None = None  # left out only when the menu is chosen later
    guests: Count
    seating_type: Key | None = None


class AddOnWish(Input):
    id: Key
    quantity: Few


Items = Annotated[list[AddOnWish], Field(max_length=50)]


class Wanted(Input):
    """What an order for tables and one for takeaway have in common."""

    date: Date | None = None
    notes: Notes = ""
    code: KeyOrNone = Field("", description="A promo code.")
    offer_id: KeyOrNone = Field("", description="An offer with a condition, if the guest meets it.")

    def as_json(self) -> dict[str, Any]:
        """The wishes that were given, as `parse` reads them."""
        given = self.model_fields_set & Change.model_fields.keys()
        return self.model_dump(mode="json", by_alias=True, exclude_none=True, include=given)


class Wishes(Wanted):
    """Every field of an order for tables, each of them optional."""

    set_id: Key | None = None
    sitting: Key | None = None
    party_size: Count | None = Field(None, description="Guests, not counting infants.")
    children: Some = Field(0, description="Counted in partySize.")
    a_la_carte: bool = Field(False, alias="alaCarte", description="In place of setId.")
    seating_type: Key | None = None
    tables: Count | None = Field(None, description="Default: the fewest that seat the party.")
    table_plan: Annotated[list[TableWish], Field(min_length=1, max_length=MOST_TABLES)] | None = (
        Field(None, description="In place of setId and tables, when tables differ.")
    )
    add_ons: Items = []
    dietary: Diets = Field([], description="Needs to tell the kitchen.")
    infants: Few = 0
    baby_chairs: Few = 0
    wheelchair: bool = False


class Order(Wishes):
    date: Date
    sitting: Key
    party_size: Count = Field(description="Guests, not counting infants.")


class TakeawayWishes(Wanted):
    window: Key | None = None
    items: Items = []
    deliver_to: Line = Field("", description="An address with its postcode. Empty to collect.")


class TakeawayOrder(TakeawayWishes):
    date: Date
    window: Key
    items: Items


class Change(TakeawayWishes, Wishes):
    """What is left out stays, and a quantity of 0 removes an add-on or an item."""


type AnyOrder = Order | TakeawayOrder


def stored_order(wishes: dict[str, Any]) -> AnyOrder:
    """The order that `as_json` wrote."""
    return parse(TakeawayOrder, wishes) if "window" in wishes else parse(Order, wishes)


@dataclass(frozen=True)
class Contact:
    name: str
    phone: str = ""  # E.164; only staff may leave it out
    email: str = ""
    whatsapp: bool = False  # they agree to messages there


class GuestDetails(Input):
    """An online guest must give a name and a phone."""

    name: Name
    phone: Key
    email: Email | None = None
    whatsapp: bool = False

    def contact(self, country: str) -> Contact:
        phone = read_phone(self.phone, country)
        return Contact(self.name, phone, self.email or "", self.whatsapp)
