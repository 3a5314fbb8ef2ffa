"""Issuing a numbered quotation or pro-forma."""

from django.db import transaction

from booking.actors import Actor
from booking.messages.papers import send_paper
from booking.models import Company
from booking.models.money import Paper
from booking.ordering.inputs import invalid
from booking.payments.account import account_of
from booking.payments.papers import contents_now
from booking.stock.locking import lock_with_stock
from tenants.jobs.queue import enqueue_once


@transaction.atomic
def issue_paper(*, reservation_id: int, kind: Paper.Kind, actor: Actor) -> Paper:
    """While nothing on it would differ, the last one keeps its number."""
    reservation = lock_with_stock(reservation_id)
    if not account_of(reservation).stands:
        raise reservation.refuse_as_it_stands()
    if not Company.objects.filter(reservation=reservation).exclude(name="").exists():
        raise invalid("company", "Give the company's name first.", "请先填写公司名称。")
    if kind == Paper.Kind.PRO_FORMA and not reservation.catalog.profile.takes_transfers:
        raise invalid(
            "",
            "A pro-forma needs your bank details. An owner adds them under Restaurant.",
            "形式发票须有银行资料，请店主在“餐厅”页面填写。",
        )
    contents = contents_now(reservation)
    last = reservation.papers.filter(kind=kind).last()
    if last and last.contents == contents:
        return last
    paper = Paper.objects.create(reservation=reservation, kind=kind, contents=contents)
    reservation.record("paper", by=actor, note=paper.number)
    return paper


def email_paper(paper: Paper) -> None:
    enqueue_once(send_paper, reservation_id=paper.reservation_id, paper_id=paper.pk)
