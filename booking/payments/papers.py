"""Quotations and pro-formas, which a company's accounts department pays against."""

from typing import Any

from booking.models import Company, Reservation
from booking.models.money import Paper
from booking.models.review import PROPOSAL
from booking.ordering.quotes import Proposal
from booking.payments.account import account_of
from booking.stock.purchases import bought
from festivals.refusals import Code, Refusal
from festivals.text import Text, date_text

TITLES = {
    Paper.Kind.QUOTATION.value: Text("Quotation", "报价单"),
    Paper.Kind.PRO_FORMA.value: Text("Pro-forma invoice", "形式发票"),
}
WHAT_IT_IS_NOT = Text(
    "This is not a tax invoice, an e-Invoice or a receipt, and no tax can be claimed with it. "
    "Ask for the tax invoice at the restaurant's till.",
    "本文件并非税务发票、电子发票或收据，不可用于报税。税务发票请向餐厅柜台索取。",
)


def company_facts(company: Company) -> list[tuple[Text, Text]]:
    facts = {
        Text("Company", "公司"): Text(company.name),
        Text("Registration number", "注册号码"): Text(company.registration),
        Text("Tax number", "税号"): Text(company.tax_number),
        Text("Address", "地址"): Text(company.address),
        Text("Order number", "订单号码"): Text(company.order_number),
        Text("Pay by", "付款期限"): date_text(company.due_on) if company.due_on else Text(),
    }
    return [(label, value) for label, value in facts.items() if value]


def contents_now(reservation: Reservation) -> dict[str, Any]:
    """What a paper would say today, as it is kept."""
    account, company = account_of(reservation), Company.objects.filter(reservation=reservation)
    facts = [fact for each in company for fact in company_facts(each)]
    facts.append((Text("When", "时间"), reservation.when.title))
    facts.append((Text("Where", "地点"), reservation.catalog.outlet.address_text))
    sums = Proposal(bought(reservation), due=account.due, paid=account.credit)
    return {
        "facts": [[list(label), list(value)] for label, value in facts],
        "sums": PROPOSAL.dump_python(sums, mode="json"),
    }


def facts_of(paper: Paper) -> list[tuple[Text, Text]]:
    return [(Text(*label), Text(*value)) for label, value in paper.contents["facts"]]


def sums_of(paper: Paper) -> Proposal:
    return PROPOSAL.validate_python(paper.contents["sums"])


def why_not_to_pay(paper: Paper) -> Text | None:
    """A paper never changes, so it says when what it asks for has."""
    reservation = paper.reservation
    if not account_of(reservation).stands:
        return Text(
            "This booking no longer stands. Do not pay against this paper.",
            "此预订已失效，请勿依此文件付款。",
        )
    today, then = contents_now(reservation), sums_of(paper)
    if today["facts"] != paper.contents["facts"] or bought(reservation).lines != then.quote.lines:
        return Text(
            "The booking has changed since this was issued. Ask us for a new one before you pay.",
            "此文件开出后，预订已有更改。付款前请向本店索取新的文件。",
        )
    if reservation.settled_at or account_of(reservation).credit != then.paid:
        return Text(
            "A payment or refund has been recorded since this was issued. Ask us what is left.",
            "此文件开出后已有付款或退款记录，余额请向本店查询。",
        )
    return None


def find_paper(token: str) -> Paper:
    found = Paper.objects.select_related("reservation")
    if token.isascii() and token.isprintable() and (paper := found.filter(token=token).first()):
        return paper
    raise Refusal(Code.NOT_FOUND, Text("This link leads to no paper.", "此链接无效。"))
