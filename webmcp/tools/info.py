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
from festivals.copy import Directions, Question, Story
from festivals.offer_words import offer_text
from festivals.offers import OfferRule
from festivals.terms import Terms
from festivals.text import Text
from tenants.versions import per_version
from webmcp.matching import best_matches, is_chinese, searchable
from webmcp.tool import EVERY_VIEW, Call, Output, Paged, Tool

MOST_ANSWERS = 3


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


def _deposit_and_refunds(catalog: Catalog, terms: Terms) -> str:
    return f"{terms.deposit_text(catalog.currency).en} {terms.refund_text().en}"


@per_version
def _facts(catalog: Catalog, offers: tuple[OfferRule, ...]) -> Facts:
    usual, rates = _deposit_and_refunds(catalog, catalog.terms()), catalog.profile.rates
    own = {date: _deposit_and_refunds(catalog, catalog.terms(date)) for date in catalog.days}
    added = f"++ adds {rates.service.normalize():f}% service and {rates.tax.normalize():f}% tax."
    tables = [] if catalog.takeaway_only else [added, usual]
    tables += [plain.en] if (plain := a_la_carte_text(catalog)) else []
    takeaway = ["Takeaway is sold: see searchTakeaway."] if catalog.sells_takeaway else []
    if catalog.takeaway_only:
        takeaway.append(_deposit_and_refunds(catalog, catalog.takeaway_terms()))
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
        seatings=[Place(id=key, name=str(each)) for key, each in catalog.seatings.items()],
    )


@per_version
def _knowledge(catalog: Catalog) -> tuple[list[Question], dict[int, str]]:
    """The owner's questions and prose, then what the settings themselves say."""
    terms = catalog.takeaway_terms() if catalog.takeaway_only else catalog.terms()
    prose = [block for block in catalog.copy.blocks if isinstance(block, Story | Directions)]
    settled = {
        Text("Address: where we are", "地址在哪里"): catalog.outlet.address_text,
        Text("Deposit", "订金"): terms.deposit_text(catalog.currency),
        Text("Cancelling and refunds", "取消及退款"): terms.refund_text(),
    }
    known = [
        *catalog.copy.questions,
        *(Question(question=block.heading, answer=block.body) for block in prose),
        *(Question(question=topic, answer=answer) for topic, answer in settled.items()),
    ]
    return known, {n: searchable(each.question, each.answer) for n, each in enumerate(known)}


def get_restaurant_info(call: Call, asked: Asked) -> Facts | Answers:
    catalog = call.catalog
    if not asked.question:
        return _facts(catalog, public_offers(catalog))
    known, texts = _knowledge(catalog)
    matches = best_matches(asked.question, texts, share=0.6)
    headings = {n: searchable(known[n].question) for n in matches}
    ranked = dict.fromkeys(best_matches(asked.question, headings, share=0.6) + matches)

    def said(text: Text) -> str:
        return (text.zh if is_chinese(asked.question) else text.en) or str(text)

    answers = [
        Answer(question=said(known[n].question), answer=piece)
        for n in list(ranked)[:MOST_ANSWERS]
        for piece in _pieces(said(known[n].answer))
    ]
    return Answers(name=str(catalog.restaurant_title), phone=catalog.phone, answers=answers)


def _pieces(answer: str) -> list[str]:
    """A long answer as several, so that it can run on to a further call."""
    return textwrap.wrap(answer, 700 * len(answer) // len(answer.encode())) if answer else []


INFO = Tool(
    "getRestaurantInfo",
    "The restaurant's days with their festival names, offers, add-ons, seatings and terms. With a "
    "question, such as about parking, its own answers instead.",
    EVERY_VIEW,
    Asked,
    get_restaurant_info,
    long=("offers", "addOns", "days", "seatings", "answers"),
)
