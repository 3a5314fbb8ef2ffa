"""`getRestaurantInfo`."""

import datetime as dt
import textwrap
from collections.abc import Sequence
from decimal import Decimal

from pydantic import Field

from booking.ordering.inputs import Line
from booking.stock.offers import public_offers
from festivals.a_la_carte import a_la_carte_text
from festivals.catalog import Catalog
from festivals.matching import is_chinese
from festivals.offer_words import offer_text
from festivals.offers import OfferRule
from festivals.terms import Terms
from festivals.text import Text
from tenants.versions import per_version
from webmcp.answers import answers_to, charges_text
from webmcp.tool import EVERY_VIEW, Call, Output, Paged, Tool

_NOT_ANSWERED = Text(
    "This is not answered here. Please call the restaurant on {phone}.",
    "这里没有这个问题的答案，请致电餐厅 {phone}。",
)


class Asked(Paged):
    question: Line = Field("", description="In English or Chinese.")


class FestivalDay(Output):
    date: dt.date
    label: str
    terms: str | None  # where they are not the usual ones


class Extra(Output):
    id: str
    name: str
    price: Decimal
    basis: str


class Place(Output):
    id: str
    name: str


class Promotion(Output):
    offer_id: str | None  # of one that applies only when it is chosen
    name: str
    terms: str


def promotions(catalog: Catalog, rules: Sequence[OfferRule]) -> list[Promotion] | None:
    return [
        Promotion(
            offer_id=None if rule.automatic else rule.key,
            name=str(rule.title),
            terms=offer_text(catalog, rule).en,
        )
        for rule in rules
    ] or None


class Facts(Output):
    name: str
    phone: str
    address: str
    currency: str
    terms: str
    offers: list[Promotion] | None
    add_ons: list[Extra]
    days: list[FestivalDay]
    seatings: list[Place]


class Answer(Output):
    question: str
    answer: str


class Answers(Output):
    name: str
    phone: str
    answers: list[Answer]
    not_answered: str | None


def _deposit_and_refunds(catalog: Catalog, terms: Terms) -> str:
    return f"{terms.deposit_text(catalog.currency).en} {terms.refund_text().en}"


@per_version
def _facts(catalog: Catalog, offers: tuple[OfferRule, ...]) -> Facts:
    usual = _deposit_and_refunds(catalog, catalog.terms())
    own = {date: _deposit_and_refunds(catalog, catalog.terms(date)) for date in catalog.days}
    tables = [] if catalog.takeaway_only else [charges_text(catalog).en, usual]
    tables += [plain.en] if (plain := a_la_carte_text(catalog)) else []
    takeaway = ["Takeaway is sold: see searchTakeaway."] if catalog.sells_takeaway else []
    if catalog.takeaway_only:
        takeaway.append(_deposit_and_refunds(catalog, catalog.takeaway_terms()))
    seatings = {} if catalog.takeaway_only else catalog.seatings
    return Facts(
        name=str(catalog.restaurant_title),
        phone=catalog.phone,
        address=catalog.outlet.address,
        currency=catalog.currency,
        terms=" ".join([*tables, *takeaway]),
        offers=promotions(catalog, offers),
        add_ons=[
            Extra(id=key, name=str(each.title), price=each.price, basis=each.basis)
            for key, each in catalog.add_ons.items()
        ],
        days=[
            FestivalDay(date=date, label=str(day), terms=None if own[date] == usual else own[date])
            for date, day in catalog.days.items()
        ],
        seatings=[Place(id=key, name=str(each)) for key, each in seatings.items()],
    )


def get_restaurant_info(call: Call, asked: Asked) -> Facts | Answers:
    catalog, offers = call.catalog, public_offers(call.catalog)
    if not asked.question:
        return _facts(catalog, offers)

    def said(text: Text) -> str:
        return (text.zh if is_chinese(asked.question) else text.en) or str(text)

    answers = [
        Answer(question=said(topic.question), answer=piece)
        for topic in answers_to(asked.question, catalog, offers)
        for piece in _pieces(said(topic.answer))
    ]
    return Answers(
        name=str(catalog.restaurant_title),
        phone=catalog.phone,
        answers=answers,
        not_answered=None if answers else said(_NOT_ANSWERED.fill(phone=catalog.phone)),
    )


def _pieces(answer: str) -> list[str]:
    """A long answer as several, so that it can run on to a further call."""
    return textwrap.wrap(answer, 700 * len(answer) // len(answer.encode())) if answer else []


INFO = Tool(
    "getRestaurantInfo",
    "Ask about the restaurant",
    "The restaurant's days with their festival names, offers, add-ons, seatings and terms. With a "
    "question, such as about parking, its own answers instead.",
    EVERY_VIEW,
    Asked,
    get_restaurant_info,
    long=("offers", "addOns", "days", "seatings", "answers"),
)
