"""What holds for any money that staff enter themselves."""

from collections.abc import Collection
from decimal import Decimal

from booking.actors import Actor
from booking.models import LedgerEntry, Method, Reservation
from booking.ordering.inputs import invalid
from festivals.prices import cents
from festivals.refusals import Question
from festivals.text import Text

LARGEST_PAYMENT = Decimal(1_000_000)
SLIP = 5  # a sum this many times too large or too small has probably gained or lost a digit

Kind = LedgerEntry.Kind


def require_sum(reservation: Reservation, amount: Decimal, most: Decimal) -> None:
    if most <= 0:
        raise invalid("amount", "Nothing is left on this bill.", "此账单已无余额。")
    if not (amount.is_finite() and 0 < amount <= most and amount == cents(amount)):
        raise invalid(
            "amount",
            "Give a sum in whole cents, above zero and at most {most}.",
            "金额须大于零，不超过{most}，最多两位小数。",
            most=reservation.catalog.money(most),
        )


def require_by_hand(method: str) -> None:
    if method not in (Method.CASH, Method.TRANSFER):
        raise invalid("method", "Choose cash or transfer.", "请选择现金或转账。")


def require_reason(actor: Actor) -> None:
    if not actor.override:
        raise invalid("reason", "Give a reason.", "请说明原因。")


def require_sure(
    reservation: Reservation, amount: Decimal, *, expected: Decimal, answers: Collection[str]
) -> None:
    """Question a doubtful sum before it is entered, since the guest is told of it at once."""
    if (sure := f"sure {amount:.2f}") in answers:
        return
    sums = {"sum": reservation.catalog.money(amount), "due": reservation.catalog.money(expected)}
    asked = Text(
        "You typed {sum}, but {due} was due. Check it: the guest is told at once.",
        "您输入了{sum}，但应付金额为{due}。请核对，客人会立即收到通知。",
    )
    yes = Text("Yes, {sum} was received", "是的，已收到{sum}")
    raise Question(asked.fill(**sums), {sure: yes.fill(**sums)}, field="amount")


def transfers_of(reservation: Reservation) -> list[LedgerEntry]:
    transfers = reservation.ledger.filter(kind=Kind.PAYMENT, method=Method.TRANSFER)
    return list(transfers.exclude(reversals__kind=Kind.VOID))


def is_recorded(reservation: Reservation, earlier: LedgerEntry, answers: Collection[str]) -> bool:
    """Whether the transfer in hand is the `earlier` one. Only staff can tell, so they are asked."""
    same, another = f"same {earlier.pk}", f"another {earlier.pk}"
    if same in answers or another in answers:
        return same in answers
    asked = Text(
        "A transfer of {sum} is already recorded for this booking. Is this the same money?",
        "此预订已记录一笔{sum}的转账。这是同一笔款项吗？",
    )
    raise Question(
        asked.fill(sum=reservation.catalog.money(earlier.amount)),
        {
            same: Text("This is the payment already recorded", "这就是已记录的那笔付款"),
            another: Text("The bank shows a second transfer", "银行显示另有一笔转账"),
        },
    )


def can_strike_out(payment: LedgerEntry, ledger: Collection[LedgerEntry]) -> bool:
    """Cash or a transfer, none of which has gone back."""
    moved = sum(entry.signed for entry in ledger if entry.payment_id == payment.pk)
    return payment.kind == Kind.PAYMENT and payment.method != Method.STRIPE and not moved


def can_undo(refund: LedgerEntry, ledger: Collection[LedgerEntry]) -> bool:
    """A refund that staff said they had returned themselves, unless it is undone already."""
    undone = any(entry.details.get("undoes") == refund.pk for entry in ledger)
    return refund.kind == Kind.REFUND and refund.method != Method.STRIPE and not undone
