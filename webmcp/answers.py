"""Answering a question: in the owner's words, or else from what the settings themselves say."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from booking.ordering.takeaway import takeaway_terms_text
from festivals.catalog import Catalog
from festivals.copy import Directions, Story
from festivals.matching import best_matches, searchable, share_found
from festivals.offer_words import offer_text
from festivals.offers import OfferRule
from festivals.text import Text, listed, sentences
from tenants.versions import per_version

MOST_ANSWERS = 3

# Words that a question about anything may have: "bring a dog" is not answered by "bring wine".
_OF_ANY_TOPIC = re.compile(
    r"\b(?:about|allow|allowed|also|am|available|book|booking|bring|could|did|give|guests?|if|issue"
    r"|like|may|me|much|need|new|no|not|offer|own|provide|restaurant|sell|serve|tables?|take|that"
    r"|this|us|want|will|would|year)\b|自带|带|提供|需要|餐厅|能不能|是否|能|想|要|多少|一下"
)


class Topic(NamedTuple):
    question: Text
    answer: Text
    also_called: str = ""


def _percent(rate: Decimal) -> str:
    return f"{rate.normalize():f}%"


def charges_text(catalog: Catalog) -> Text:
    rates = catalog.profile.rates
    goods = (*catalog.add_ons.values(), *catalog.takeaway.values())
    own = listed(
        Text("{rate} on {name}", "{name}{rate}").fill(rate=_percent(each.tax_rate), name=each.title)
        for each in goods
        if each.tax_rate is not None and each.tax_rate != rates.tax
    )
    return Text(
        "++ adds {service} service and {tax} tax{own}.", "++ 另加{service}服务费及{tax}税{own}。"
    ).fill(
        service=_percent(rates.service),
        tax=_percent(rates.tax),
        own=Text(" ({own})", "（{own}）").fill(own=own) if own else "",
    )


def _takeaway(catalog: Catalog) -> Text:
    if not catalog.sells_takeaway:
        return Text("No takeaway or delivery is sold online here.", "本店网上不设外卖或送货。")
    dates = [each.day.date for each in catalog.windows.values() if not each.closed]
    sold = Text(
        "Takeaway, from {first} to {last}: {items}.", "{first} 至 {last} 供应外卖：{items}。"
    )
    items = listed(item.title for item in catalog.takeaway.values())
    said = [sold.fill(first=min(dates), last=max(dates), items=items)]
    said += takeaway_terms_text(catalog)
    if not catalog.festival.delivery_postcodes:
        said.append(Text("It is collected, and not delivered.", "须到店自取，不设送货。"))
    return sentences(said)


def _ways_to_pay(catalog: Catalog) -> Text:
    ways = [Text("online through Stripe", "通过 Stripe 在线支付")] * catalog.takes_cards
    ways += [Text("by bank transfer", "银行转账")] * catalog.profile.takes_transfers
    words = Text("What is due on booking can be paid: {ways}.", "预订时的应付款项可{ways}。")
    return words.fill(ways=listed(ways)) if ways else Text()


def _waitlist(catalog: Catalog) -> Text:
    if not catalog.festival.waitlist:
        return Text("There is no waitlist.", "不设候补名单。")
    return Text(
        "A full sitting has a waitlist. If a table comes free, it is held for you.",
        "客满的时段可加入候补名单。一有空桌，我们会为您保留。",
    )


_RECEIPTS = Text(
    "Each payment has a receipt at your booking's private link, which you can make out to a "
    "company. It is not a tax invoice: ask for that at the restaurant's till.",
    "每笔付款的收据可在订位的专属链接取得，并可填写公司名称。收据并非税务发票，发票请向餐厅柜台索取。",
)


def _settled(catalog: Catalog, offers: tuple[OfferRule, ...]) -> Iterator[Topic]:
    terms = catalog.takeaway_terms() if catalog.takeaway_only else catalog.terms()
    yield Topic(Text("Address", "地址"), catalog.outlet.address_text, "where location 在哪里")
    yield Topic(Text("Deposit", "订金"), terms.deposit_text(catalog.currency), "定金 押金")
    yield Topic(Text("Cancelling and refunds", "取消及退款"), terms.refund_text())
    yield Topic(Text("Invoices and receipts", "发票及收据"), _RECEIPTS, "tax invoice company 报销")
    yield Topic(
        Text("Ways to pay", "付款方式"), _ways_to_pay(catalog), "payment card transfer 转账 刷卡"
    )
    yield Topic(
        Text("Takeaway and delivery", "外卖及送货"),
        _takeaway(catalog),
        "takeout take-away collect pickup tapau dabao 打包 外带 外送 自取",
    )
    promotions = (
        Text("{name}: {terms}", "{name}：{terms}").fill(name=x.title, terms=offer_text(catalog, x))
        for x in offers
    )
    yield Topic(Text("Promotions", "优惠"), sentences(promotions), "offers discounts 折扣")
    if not catalog.takeaway_only:
        yield Topic(Text("Service and tax", "服务费及税"), charges_text(catalog), "gst sst")
        yield Topic(Text("Waitlist", "候补"), _waitlist(catalog), "waiting list 排队 等位")


@per_version
def _topics(catalog: Catalog, offers: tuple[OfferRule, ...]) -> dict[Topic, tuple[str, str]]:
    """The owner's come first. Each has its heading's words, and all its words."""
    prose = [block for block in catalog.copy.blocks if isinstance(block, Story | Directions)]
    topics = [
        *(Topic(each.question, each.answer) for each in catalog.copy.questions),
        *(Topic(block.heading, block.body) for block in prose),
        *_settled(catalog, offers),
    ]
    return {
        each: (searchable(each.question, each.also_called), searchable(*each))
        for each in topics
        if each.answer
    }


def answers_to(question: str, catalog: Catalog, offers: tuple[OfferRule, ...]) -> list[Topic]:
    """A topic answers it if its heading has a word of it, or its text has most of them."""
    gist, topics = _OF_ANY_TOPIC.sub(" ", searchable(question)), _topics(catalog, offers)
    headings = {each: heading for each, (heading, _) in topics.items()}
    headings = {each: words for each, words in headings.items() if share_found(gist, words)}
    texts = {each: text for each, (_, text) in topics.items() if share_found(gist, text) > 0.5}
    ranked = best_matches(gist, headings, share=0.6) + best_matches(gist, texts, share=0.6)
    return list(dict.fromkeys(ranked))[:MOST_ANSWERS]
