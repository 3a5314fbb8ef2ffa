"""The drills' checks pass on a sound restaurant, and each fails on the harm that it looks for."""

from dataclasses import replace

from booking.models import Task
from tenants.jobs.running import run_due
from tenants.models import Job
from tests.drills.checks import Evidence, findings, nothing_is_oversold
from tests.drills.rush import Guest
from tests.fixtures.bookings import catalog, day, edit, hold, slot, takeaway
from tests.fixtures.offers import huat8
from tests.fixtures.stripe import pay_online


def test_each_check_finds_its_own_kind_of_harm(jixing, standin, mailoutbox):
    reservation = hold()
    intent = pay_online(standin, reservation)
    run_due()
    guest = Guest(reservation.email, reservation.phone, reservation.reference, paid=True)
    mails = [(each.to[0], each.subject, each.extra_headers["Message-ID"]) for each in mailoutbox]
    sound = Evidence([guest], standin.statement(), mails)

    def failing(**evidence):
        return list(findings(replace(sound, **evidence)))

    assert failing() == failing(mails=mails * 2) == []
    assert failing(mails=[]) == ["mail"]
    assert failing(mails=mails + [(to, subject, "<new>") for to, subject, _ in mails]) == ["mail"]
    assert failing(guests=[guest, Guest("lost@example.com", "", "JX-LOST")]) == ["bookings"]
    assert failing(guests=[guest, Guest(hold().email, "")]) == ["bookings"]
    assert failing(guests=[replace(guest, gave_up="no answer")]) == ["unaided"]
    assert failing(payments=[]) == ["ledger"]
    standin.refund(intent, 500)
    assert failing(payments=standin.statement()) == ["ledger"]

    edit(slot(), tables=1, kept_back=0)
    assert failing() == ["stock"]
    Task.open(reservation, Task.Kind.LATE_PAYMENT)
    Job.objects.filter(pk=Job.objects.first().pk).update(state=Job.State.FAILED)
    assert len(findings(sound)["unaided"]) >= 2


def test_a_code_that_is_given_too_often_is_found(jixing):
    for _ in range(2):
        hold(code="HUAT8", date=day(1))
    assert findings(Evidence([], [], [])) == {}
    edit(huat8(), most_uses=1)
    assert list(findings(Evidence([], [], []))) == ["offers"]


def test_the_stock_check_finds_takeaway_past_its_daily_cap(jixing):
    takeaway({"poon-choi": 2}), takeaway({"poon-choi": 1}, window="14:00")
    assert not list(nothing_is_oversold(None))
    edit(catalog().takeaway["poon-choi"], per_day=2)
    assert list(nothing_is_oversold(None)) == ["poon-choi has 2 a day, and sold 3"]
