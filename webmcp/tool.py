"""What a tool is. Its description is fixed text: an owner's or guest's words never go into one."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, get_args

from pydantic import BaseModel, ConfigDict
from pydantic.alias_generators import to_camel

from booking.actors import Actor
from booking.ordering.inputs import Input, Offset
from festivals.catalog import Catalog

View = Literal["home", "set", "booking", "takeaway", "confirmation", "manage"]
EVERY_VIEW: tuple[View, ...] = get_args(View)


@dataclass(frozen=True)
class Call:
    catalog: Catalog
    actor: Actor
    reservation_token: str = ""  # sent by a reservation's own page


class Paged(Input):
    offset: Offset = 0


class Output(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, validate_by_name=True)


@dataclass(frozen=True)
class Tool:
    name: str
    title: str
    description: str
    views: tuple[View, ...]
    takes: type[Input]
    # It is given a Call, or None at the platform. A tool that the browser runs has none.
    run: Callable[[Any, Any], Output] | None = None
    writes: bool = False
    public: bool = True  # it shows what is on sale, so the festival must be published
    sells: Literal["", "tables", "takeaway", "waitlist"] = ""  # it is listed only there
    required: tuple[str, ...] = ()  # needed of agents, though the model can do without
    long: tuple[str, ...] = ()  # the result's fields that may run on to a further call
