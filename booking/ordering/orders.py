"""What a party asks for. The descriptions are what agents read in the tools' schemas."""

from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import Field

from booking.ordering.inputs import Count, Date, Email, Few, Input, Key, Name, Notes
from festivals.dietary import Dietary
from festivals.typed import read_phone

MOST_TABLES = 200

Diets = Annotated[list[Dietary], Field(max_length=8)]


class TableWish(Input):
    set_id: Key | None = None  # left out only when the menu is chosen later
    guests: Count
    seating_type: Key | None = None


class AddOnWish(Input):
    id: Key
    quantity: Few


class Wishes(Input):
    """Every field of an order, each of them optional."""

    set_id: Key | None = None
    date: Date | None = None
    sitting: Key | None = None
    party_size: Count | None = Field(None, description="Guests, not counting infants.")
    seating_type: Key | None = None
    tables: Count | None = Field(None, description="Default: the fewest that seat the party.")
    table_plan: Annotated[list[TableWish], Field(min_length=1, max_length=MOST_TABLES)] | None = (
        Field(None, description="In place of setId and tables, when tables differ.")
    )
    add_ons: Annotated[list[AddOnWish], Field(max_length=50)] = []
    dietary: Diets = Field([], description="Needs to tell the kitchen.")
    notes: Notes = ""
    infants: Few = 0
    baby_chairs: Few = 0
    wheelchair: bool = False

    def as_json(self) -> dict[str, Any]:
        """The wishes that were given, as `parse` reads them."""
        given = self.model_fields_set & Wishes.model_fields.keys()
        return self.model_dump(mode="json", by_alias=True, exclude_none=True, include=given)


class Order(Wishes):
    date: Date
    sitting: Key
    party_size: Count = Field(description="Guests, not counting infants.")


class Change(Wishes):
    """What is left out stays, and a quantity of 0 removes an add-on."""


@dataclass(frozen=True)
class Contact:
    name: str
    phone: str = ""  # E.164; only staff may leave it out
    email: str = ""


class GuestDetails(Input):
    """What an online guest must give."""

    name: Name
    phone: Key
    email: Email

    def contact(self, country: str) -> Contact:
        return Contact(self.name, read_phone(self.phone, country), self.email)
