"""What each notice says. The desk's WhatsApp messages say the same."""

from enum import StrEnum

from booking.models import Refund, Reservation
from booking.payments.ledger import Balance, due
from festivals.prices import ZERO
from festivals.text import Text, moment_text


class Notice(StrEnum):
    HELD = "held"
    OFFER = "offer"
    CHASER = "chaser"
    LAPSED = "lapsed"
    MENU_DUE = "menuDue"
    MENU_CHASER = "menuChaser"
    CONFIRMED = "confirmed"
    CHANGED = "changed"
    REMINDER = "reminder"
    CANCELLED = "cancelled"
    PAYMENT_RECEIVED = "paymentReceived"
    RECEIPT_REJECTED = "receiptRejected"
    LATE_REFUND = "lateRefund"
    REFUND = "refund"


HEADINGS = {
    Notice.HELD: Text("We are holding your table", "已为您留位"),
    Notice.OFFER: Text("A table has come free", "候补有位了"),
    Notice.CHASER: Text("Your deposit is due", "请支付订金"),
    Notice.LAPSED: Text("Your hold has ended", "留位已过期"),
    Notice.MENU_DUE: Text("Your table is safe; the menu is to come", "已留位，菜单待选"),
    Notice.MENU_CHASER: Text("Please choose your menu", "请选择菜单"),
    Notice.CONFIRMED: Text("Your table is confirmed", "订位成功"),
    Notice.CHANGED: Text("Your booking has changed", "订位已更改"),
    Notice.REMINDER: Text("Reminder: we will see you soon", "温馨提示：恭候光临"),
    Notice.CANCELLED: Text("Your booking is cancelled", "订位已取消"),
    Notice.PAYMENT_RECEIVED: Text("We have your payment", "已收到付款"),
    Notice.RECEIPT_REJECTED: Text("We could not verify your transfer", "未能核实您的转账"),
    Notice.LATE_REFUND: Text("We are refunding your payment", "您的付款将全额退还"),
    Notice.REFUND: Text("We are sending you a refund", "我们将为您退款"),
}

_OPENINGS = {
    Notice.OFFER: Text("You were next on the waitlist.", "候补名单轮到您了。"),
    Notice.LAPSED: Text(
        "It was not taken up in time, so the table is released. You are welcome to book again.",
        "由于未在时限内完成订位，留位已释出。欢迎重新订位。",
    ),
    Notice.CONFIRMED: Text("We look forward to welcoming you.", "期待您的光临。"),
    Notice.CHANGED: Text(
        "This is how it now stands. If you did not expect this, please call us.",
        "最新内容如下。如有疑问，请致电本店。",
    ),
    Notice.REMINDER: Text(
        "Your table is ready for you. If your plans have changed, please tell us.",
        "您的座位已备妥。如行程有变，请告知本店。",
    ),
    Notice.CANCELLED: Text("We hope to see you another time.", "期待下次为您服务。"),
    Notice.PAYMENT_RECEIVED: Text("Thank you.", "谢谢。"),
    Notice.RECEIPT_REJECTED: Text(
        "Please check it, and send the receipt again or call us.",
        "请核对后重新上传收据，或致电本店。",
    ),
    Notice.LATE_REFUND: Text(
        "It arrived when we could no longer accept it, so all of it goes back to you.",
        "款项到账时已无法受理，我们将全额退还。",
    ),
}


def paragraphs(
    notice: Notice, reservation: Reservation, money: Balance, *, checking: bool = False
) -> list[Text]:
    """The notice's own words, then whatever the guest has still to do or expect."""
    catalog, zone = reservation.catalog, reservation.catalog.outlet.zone
    said = [_OPENINGS[notice]] if notice in _OPENINGS else []
    owing = due(reservation, money)
    until = reservation.hold_until if reservation.upcoming else None
    if checking:
        said.append(
            Text("We have your receipt, and are checking it.", "已收到您的收据，正在核对。")
        )
    elif owing and until:
        message = Text(
            "Please pay the deposit of {sum} by {when} to keep it.", "请于{when}前支付订金{sum}。"
        )
        said.append(message.fill(sum=catalog.money(owing), when=moment_text(until, zone)))
    elif owing:
        message = Text("Please pay {sum} more as deposit.", "请补付订金{sum}。")
        said.append(message.fill(sum=catalog.money(owing)))
    elif until:
        message = Text("Please accept it by {when}.", "请于{when}前确认。")
        said.append(message.fill(when=moment_text(until, zone)))
    if reservation.upcoming and not reservation.menu_chosen:
        deadline = reservation.terms.menu_deadline(reservation.when.starts_at)
        message = Text("Please choose your menu by {when}.", "请于{when}前选定菜单。")
        said.append(message.fill(when=moment_text(deadline, zone)))
    if money.owed and money.refunded:
        # Each payment is refunded by a job of its own, and some may have run before this mail's.
        message = Text(
            "We have refunded {sent}, and {sum} more is on its way back to you.",
            "已退还{sent}，另有{sum}将退还给您。",
        )
        said.append(message.fill(sent=catalog.money(money.refunded), sum=catalog.money(money.owed)))
    elif money.owed:
        message = Text("{sum} is on its way back to you.", "{sum}将退还给您。")
        said.append(message.fill(sum=catalog.money(money.owed)))
    return said


def ways_back(reservation: Reservation) -> list[Text]:
    """How its refunds reach the guest."""
    refunds = reservation.refunds.exclude(state=Refund.State.REPLACED)
    said = []
    if any(not each.by_hand for each in refunds):
        online = Text(
            "What you paid online goes back to the same card or account. "
            "Your bank may take some days to show it.",
            "网上支付的款项将原路退回，银行入账或需数日。",
        )
        said.append(online)
    if by_hand := [r.amount for r in refunds if r.by_hand and r.state == Refund.State.OWED]:
        message = Text(
            "Our staff will return {sum} by transfer or in cash. Please call us to arrange it.",
            "本店职员将以转账或现金退还{sum}，请致电安排。",
        )
        said.append(message.fill(sum=reservation.catalog.money(sum(by_hand, ZERO))))
    return said
