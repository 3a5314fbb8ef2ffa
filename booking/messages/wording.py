"""What each notice says."""

from enum import StrEnum

from booking.models import Reservation
from booking.payments.account import Account
from booking.payments.wording import in_flight, ways_back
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
    PAYMENT_DECLINED = "paymentDeclined"
    RECEIPT_REJECTED = "receiptRejected"
    LATE_REFUND = "lateRefund"
    REFUND = "refund"
    REFUND_FAILED = "refundFailed"
    REFUND_SENT = "refundSent"
    REFUND_MADE = "refundMade"
    REFUND_UNDONE = "refundUndone"
    PAYMENT_STRUCK = "paymentStruck"
    MORE_TIME = "moreTime"
    DISPUTED = "disputed"
    DISPUTE_DECIDED = "disputeDecided"
    INVITED = "invited"
    INVITED_AGAIN = "invitedAgain"
    THANKS = "thanks"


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
    Notice.PAYMENT_DECLINED: Text("Your payment did not go through", "付款未能完成"),
    Notice.RECEIPT_REJECTED: Text("We could not verify your transfer", "未能核实您的转账"),
    Notice.LATE_REFUND: Text("We are refunding your payment", "您的付款将全额退还"),
    Notice.REFUND: Text("We are sending you a refund", "我们将为您退款"),
    Notice.REFUND_FAILED: Text("Your refund did not go through", "退款未能完成"),
    Notice.REFUND_SENT: Text("Your refund has been sent", "退款已发出"),
    Notice.REFUND_MADE: Text("We have returned your money", "退款已完成"),
    Notice.REFUND_UNDONE: Text("A correction: your refund is still to come", "更正：退款尚未退还"),
    Notice.PAYMENT_STRUCK: Text("A correction to your payments", "付款记录更正"),
    Notice.MORE_TIME: Text("We are holding your table for longer", "留位已延长"),
    Notice.DISPUTED: Text("Your payment is disputed", "您的付款有争议"),
    Notice.DISPUTE_DECIDED: Text("Your bank has decided the dispute", "银行已裁定争议"),
    Notice.INVITED: Text("Your table is waiting", "您的桌位已留好"),
    Notice.INVITED_AGAIN: Text("Your table is still waiting", "温馨提示：仍为您留位"),
    Notice.THANKS: Text("Thank you for coming", "感谢光临"),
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
    Notice.LATE_REFUND: Text(
        "We have it, but this booking can no longer use it, so all of it goes back to you.",
        "款项已收到，但此预订已无法使用该款项，我们将全额退还。",
    ),
    Notice.REFUND_UNDONE: Text(
        "We recorded a refund as returned by mistake, and are sorry.",
        "我们误将退款记为已退还，十分抱歉。",
    ),
    Notice.PAYMENT_STRUCK: Text(
        "We recorded a payment by mistake, and have taken it off, with any refund of it. "
        "If you did make it, please call us.",
        "我们误记了一笔付款，现已连同相关退款一并撤销。如您确已付款，请致电本店。",
    ),
    Notice.DISPUTE_DECIDED: Text("This is how your payments now stand.", "最新款项如下。"),
    Notice.INVITED: Text(
        "We have kept last year's table for you. You can accept it, change it or decline it.",
        "我们为您留好了去年的桌位，您可以接受、更改或婉拒。",
    ),
    Notice.INVITED_AGAIN: Text(
        "We are still keeping last year's table for you, but it will soon go on sale.",
        "去年的桌位仍为您保留，逾期将开放给其他客人。",
    ),
    Notice.THANKS: Text(
        "It was our pleasure to have you. Shall we keep your table for next year?",
        "很荣幸为您服务。明年要为您保留同一桌吗？",
    ),
}

# For takeaway, in place of those that speak of a table.
_ORDER_HEADINGS = HEADINGS | {
    Notice.HELD: Text("We are holding your order", "订单已保留"),
    Notice.CHASER: Text("Your payment is due", "请付款"),
    Notice.LAPSED: Text("Your order has lapsed", "订单已过期"),
    Notice.CONFIRMED: Text("Your order is confirmed", "订购成功"),
    Notice.CHANGED: Text("Your order has changed", "订单已更改"),
    Notice.REMINDER: Text("Reminder: your takeaway order", "温馨提示：您的外卖订单"),
    Notice.CANCELLED: Text("Your order is cancelled", "订单已取消"),
    Notice.MORE_TIME: Text("We are holding your order for longer", "订单保留时间已延长"),
}
_READY = Text(
    "We will have it ready at the time below. Give your name or reference when you get it.",
    "我们会在以下时段备妥。取餐或收货时，请报上姓名或预订编号。",
)
_ORDER_OPENINGS = _OPENINGS | {
    Notice.LAPSED: Text(
        "It was not paid for in time. You are welcome to order again.",
        "由于未在时限内付款，订单已失效。欢迎重新订购。",
    ),
    Notice.CONFIRMED: _READY,
    Notice.REMINDER: _READY,
}
_OF_REFUNDS = (
    Notice.CANCELLED,
    Notice.REFUND,
    Notice.LATE_REFUND,
    Notice.REFUND_SENT,
    Notice.REFUND_MADE,
)


def heading_of(notice: Notice, reservation: Reservation) -> Text:
    return (_ORDER_HEADINGS if reservation.is_takeaway else HEADINGS)[notice]


def paragraphs(notice: Notice, account: Account) -> list[Text]:
    """The notice's own words, then whatever the guest has still to expect or do."""
    openings = _ORDER_OPENINGS if account.reservation.is_takeaway else _OPENINGS
    said = [openings[notice]] if notice in openings else []
    said += in_flight(account)
    if account.owed or notice in _OF_REFUNDS:
        said += ways_back(account)
    return said + _to_do(account)


def _to_do(account: Account) -> list[Text]:
    reservation, said = account.reservation, []
    if not reservation.upcoming:
        return []
    catalog, zone = reservation.catalog, reservation.catalog.outlet.zone
    until = None if account.incoming else reservation.hold_until
    values = {"sum": catalog.money(account.due), "when": until and moment_text(until, zone)}
    if account.due and account.rejected:
        said.append(
            Text("If you have not paid, {sum} is still to pay.", "如尚未转出，仍须支付{sum}。")
        )
        if until and reservation.is_takeaway:
            said.append(Text("We keep your order until {when}.", "订单保留至{when}。"))
        elif until:
            said.append(Text("We keep your table until {when}.", "我们为您留位至{when}。"))
    elif account.due and until and reservation.overdue:
        late = Text(
            "{sum} was due by {when}. Please pay it now.", "{sum}应于{when}前支付，请尽快付款。"
        )
        said.append(late)
    elif account.due and reservation.is_takeaway:
        by = Text("Please pay {sum} by {when} to keep it.", "请于{when}前支付{sum}。")
        said.append(by if until else Text("Please pay {sum} more.", "请补付{sum}。"))
    elif account.due and until:
        said.append(
            Text(
                "Please pay the deposit of {sum} by {when} to keep it.",
                "请于{when}前支付订金{sum}。",
            )
        )
    elif account.due:
        said.append(Text("Please pay {sum} more as deposit.", "请补付订金{sum}。"))
    elif until and not reservation.deposit:
        said.append(Text("Please accept it by {when}.", "请于{when}前确认。"))
    said = [text.fill(**values) for text in said]
    if not reservation.menu_chosen:
        deadline = reservation.terms.menu_deadline(reservation.when.starts_at)
        message = Text("Please choose your menu by {when}.", "请于{when}前选定菜单。")
        said.append(message.fill(when=moment_text(deadline, zone)))
    return said
