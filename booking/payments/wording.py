"""An account in the guest's words, for their page and for every message."""

from decimal import Decimal
from typing import NamedTuple

from booking.models import Method
from booking.payments.account import Account
from festivals.text import Text, moment_text


class Sum(NamedTuple):
    label: Text
    amount: Decimal
    asked_for: bool = False


def sums(account: Account) -> list[Sum]:
    """The rows beneath a bill's total."""
    checking, due = Text("Deposit, being checked", "订金核对中"), Text("Deposit to pay", "待付订金")
    if account.reservation.is_takeaway:
        checking, due = Text("Payment, being checked", "付款核对中"), Text("To pay", "待付款")
    every = [
        Sum(Text("Paid", "已付"), account.paid),
        Sum(Text("Disputed", "争议中"), account.disputed),
        Sum(Text("Returned by your bank", "银行已退回"), account.charged_back),
        Sum(Text("Refunded", "已退款"), account.refunded),
        Sum(Text("Refund on its way", "退款处理中"), account.owed - account.owed_by_staff),
        Sum(Text("Refund owed to you", "待退款"), account.owed_by_staff),
        Sum(Text("Not refunded", "不予退还"), account.forfeited),
        Sum(checking, account.checking),
        Sum(Text("Payment, with your bank", "银行处理中"), account.processing),
        Sum(due, account.due, asked_for=True),
        Sum(Text("To pay at the restaurant", "到店支付"), account.due_at_restaurant or Decimal(0)),
    ]
    return [each for each in every if each.amount > 0]


def in_flight(account: Account) -> list[Text]:
    """What is happening to the guest's money, and what comes next."""
    return [*_receipts(account), *_online(account), *_refunds(account)]


def _said(account: Account, *sentences: tuple[Decimal, str, str]) -> list[Text]:
    """Those of the sentences that have a sum to speak of."""
    catalog = account.reservation.catalog
    return [
        Text(en, zh).fill(sum=catalog.money(amount), phone=catalog.phone)
        for amount, en, zh in sentences
        if amount > 0
    ]


def _receipts(account: Account) -> list[Text]:
    reservation, said = account.reservation, []
    if account.rejected and account.due:
        rejected = Text(
            "We could not find your transfer, so your receipt was rejected. If the money has left "
            "your account, do not pay again: send a clearer receipt, or call {phone}.",
            "我们未能查到您的转账，收据未获接受。如款项已转出，请勿重复付款：请重新上传清晰的收据，"
            "或致电 {phone}。",
        )
        said.append(rejected.fill(phone=reservation.catalog.phone))
    elif account.rejected:
        rejected = Text(
            "We could not find your transfer, so your receipt was rejected, and there is nothing "
            "of it to refund. If the money has left your account, please call {phone}.",
            "我们未能查到您的转账，收据未获接受，故无款可退。如款项已转出，请致电 {phone}。",
        )
        said.append(rejected.fill(phone=reservation.catalog.phone))
    if not account.receipt_waits:
        return said
    if not account.stands:
        return said + _said(
            account,
            (
                account.checking,
                "We have your receipt for {sum}. Once we have verified the transfer, all of it "
                "comes back to you. We will write either way.",
                "已收到您{sum}的收据。转账核实后将全额退还。无论结果如何，我们都会通知您。",
            ),
        )
    waits = Text(
        "We have your receipt, and will write when we have checked it.",
        "已收到您的收据，核对后会通知您。",
    )
    if reservation.upcoming and not reservation.lapses_at:
        held = Text("Your table is held until then.", "在此之前，我们会为您留位。")
        if reservation.is_takeaway:
            held = Text("Your order is held until then.", "在此之前，我们会保留您的订单。")
        waits = Text(f"{waits.en} {held.en}", f"{waits.zh}{held.zh}")
    return [*said, waits]


def _online(account: Account) -> list[Text]:
    said = _said(
        account,
        (
            account.processing,
            "Your bank has yet to confirm your payment of {sum}. Please do not pay it again.",
            "您的银行尚未确认{sum}的付款，请勿重复支付。",
        ),
        (
            account.declined,
            "Your bank declined your payment of {sum}, so we did not receive it.",
            "您的银行拒绝了{sum}的付款，本店并未收到该款项。",
        ),
        (
            account.disputed,
            "A payment of {sum} is disputed with your bank, which holds it until it decides.",
            "{sum}的付款正在银行争议处理中，裁定前由银行保管。",
        ),
    )
    if account.disputed and not account.stands:
        said.append(if_dispute_is_won(account, account.returns_if_won))
    return said


def if_dispute_is_won(account: Account, refund: Decimal) -> Text:
    return Text(
        "If the bank returns the disputed payment to us, we refund {sum} of it under the terms.",
        "如银行将争议款项判还本店，我们将按条款退还{sum}。",
    ).fill(sum=account.reservation.catalog.money(refund))


def _refunds(account: Account) -> list[Text]:
    return _said(
        account,
        (
            account.owed - account.owed_by_staff - account.delayed,
            "{sum} is on its way back to you.",
            "{sum}将退还给您。",
        ),
        (
            account.delayed,
            "Your refund of {sum} is waiting at our payment provider, and may take longer than "
            "usual. You need do nothing.",
            "{sum}的退款正在支付平台等候处理，或需较长时间，您无需操作。",
        ),
        (
            account.failed,
            "A refund of {sum} could not be sent to your card or account. We still owe it to you: "
            "please call {phone} to arrange it.",
            "{sum}的退款未能退回您的银行卡或账户。此款仍会退还，请致电 {phone} 安排。",
        ),
        (
            account.owed_by_staff - account.failed,
            "Our staff will return {sum} by transfer or in cash. Please call us to arrange it.",
            "本店职员将以转账或现金退还{sum}，请致电安排。",
        ),
    )


def ways_back(account: Account) -> list[Text]:
    """How the refunds that have left, or will by themselves, reach the guest."""
    return _said(
        account,
        (
            account.refunded_by(Method.STRIPE) + account.owed - account.owed_by_staff,
            "What you paid online goes back to the same card or account. "
            "Your bank may take some days to show it.",
            "网上支付的款项将原路退回，银行入账或需数日。",
        ),
        (
            account.refunded_by(Method.TRANSFER),
            "We have returned {sum} by bank transfer.",
            "已通过银行转账退还{sum}。",
        ),
        (
            account.refunded_by(Method.CASH),
            "We have returned {sum} in cash.",
            "已以现金退还{sum}。",
        ),
    )


def refund_terms(account: Account) -> list[Text]:
    """This booking's own terms, and the refund that they give today."""
    reservation, catalog = account.reservation, account.reservation.catalog
    if not reservation.upcoming or not (reservation.deposit or account.credit):
        return []
    said = [reservation.terms.refund_text()]
    for until, refund in account.refund_schedule[:1] if account.credit else ():
        today = Text(
            "If you cancel by {when}, {sum} is refunded.", "于{when}前取消，可退还{sum}。"
        ).fill(when=moment_text(until, catalog.outlet.zone), sum=catalog.money(refund))
        nothing = Text("If you cancel now, nothing is refunded.", "现在取消，恕不退款。")
        said.append(today if refund else nothing)
    return said
