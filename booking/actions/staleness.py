"""Nobody is bound to anything but what they were shown."""

from booking.models import Reservation
from booking.ordering.quotes import Proposal
from festivals.catalog import Catalog
from festivals.refusals import Code, Refusal
from festivals.text import Text


def require_as_agreed(catalog: Catalog, fresh: Proposal, agreed: Proposal) -> None:
    if fresh == agreed:
        return
    if fresh.quote.total != agreed.quote.total:
        message = Text(
            "The total is now {sum}. Please review it again.", "总额现为{sum}，请重新确认。"
        ).fill(sum=catalog.money(fresh.quote.total))
    elif fresh.refund != agreed.refund:
        message = Text(
            "The refund is now {sum}. Please review it again.", "退款现为{sum}，请重新确认。"
        ).fill(sum=catalog.money(fresh.refund))
    else:
        message = Text("Some details have changed. Please review them.", "内容有变，请重新确认。")
    sums = {"total": fresh.quote.total, "due": fresh.due, "refund": fresh.refund}
    raise Refusal(Code.STALE_REVIEW, message, details={k: str(v) for k, v in sums.items()})


def require_revision(reservation: Reservation, revision: int | None) -> None:
    if revision is not None and reservation.revision != revision:
        message = Text(
            "The reservation has changed since. Please review it again.",
            "此预订已有更改，请重新确认。",
        )
        raise Refusal(Code.STALE_REVIEW, message)


DONE_ALREADY = Text("Someone has dealt with this already.", "此事项已有人处理。")
