"""Sending a quotation or a pro-forma."""

from booking.guests.links import page_url
from booking.messages.letter import Letter
from booking.messages.mailboxes import write_to
from booking.messages.records import Aside
from booking.models.money import Paper
from booking.payments.papers import TITLES, WHAT_IT_IS_NOT, facts_of
from festivals.phones import chat_url
from festivals.text import Text
from tenants.jobs.kinds import Lane, job


def paper_url(paper: Paper) -> str:
    """It shows this paper alone, so it may go to a company's accounts department."""
    return page_url(paper.reservation.catalog, f"paper/{paper.token}/")


def _heading(paper: Paper) -> Text:
    return Text("{it} {number}", "{it} {number}").fill(it=TITLES[paper.kind], number=paper.number)


@job("mail.paper", Lane.MESSAGES, seconds=90)
def send_paper(*, reservation_id: int, paper_id: int) -> None:
    papers = Paper.objects.filter(pk=paper_id, reservation=reservation_id)
    for paper in papers.exclude(reservation__email=""):
        letter = Letter(
            subject=f"{TITLES[paper.kind]} {paper.number} · {paper.reservation.reference}",
            heading=_heading(paper),
            facts=facts_of(paper),
            buttons=[(Text("Open, print or save it", "打开、打印或保存"), paper_url(paper))],
            small_print=[WHAT_IT_IS_NOT],
        )
        write_to(paper.reservation, Aside.PAPER, letter)


def paper_chat_url(paper: Paper) -> str:
    """Opens WhatsApp on the desk's own device, at the guest's chat if they have a phone."""
    booking = paper.reservation
    text = f"{booking.catalog.restaurant_title}\n{TITLES[paper.kind]} {paper.number}\n"
    return chat_url(booking.phone, text + paper_url(paper))
