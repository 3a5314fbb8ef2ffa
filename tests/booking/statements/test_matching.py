from decimal import Decimal

import pytest

from booking.actions.cancel import cancel
from booking.actions.record_payment import record_payment
from booking.erasure import erase
from booking.models import BankLine, Reservation, Statement, TransferReceipt
from booking.payments.account import account_of
from festivals.refusals import Question
from tenants.jobs.running import run_due
from tests.booking.statements.banks import Line, dbs, statement
from tests.booking.statements.office import STATEMENTS, Screen, command, owing, paid
from tests.fixtures.bookings import DESK, MANAGER, fresh, hold, later, refusal

DUE = Decimal("631.04")
REFERENCE = "JX-CNY27-7KQ4M"


@pytest.fixture
def tan(jixing):
    booking = owing("Tan Mei Ling", "+60123456789", "tan@example.com", setId="8a", partySize=8)
    Reservation.objects.filter(pk=booking.pk).update(reference=REFERENCE, deposit=DUE)
    return fresh(booking)


def transfer(booking, amount=DUE):
    return record_payment(reservation_id=booking.pk, amount=amount, method="transfer", actor=DESK)


def one(amount=DUE, words=REFERENCE, payer="SOMEONE"):
    return statement([Line(amount, payer, words)])


def test_only_a_whole_ending_with_the_sum_due_is_sure(tan):
    for _other in range(4):  # so that the sum alone suggests nobody
        Reservation.objects.filter(pk=owing("Lim").pk).update(deposit=DUE)
    verdicts = {
        "matched": [
            "7kq4m",
            "7 K Q 4 M",
            "JXCNY277KQ4MTAN",
            "jx7kq4m",
            "ＪＸ－ＣＮＹ２７－７ＫＱ４Ｍ",
        ],
        "unsure": ["X7KQ4M", "7KQ4MX", "7KQ4", "JXCNY277KQ", "7K04M", "0123456789", "MEILING TAN"],
        "unmatched": ["JX-CNY27", "DEPOSIT", "TAN TRADING"],
    }
    for verdict, spellings in verdicts.items():
        for words in spellings:
            assert command(one(words=words), "--dry-run")[verdict], words
    assert command(one(DUE + Decimal("0.01")))["unsure"] == [{"row": 2, "references": [REFERENCE]}]
    assert paid(tan) == 0


def test_two_references_on_one_line_are_left_to_staff(tan):
    other = owing("Lim")
    [line] = command(one(words=f"{REFERENCE} {other.reference}"))["unsure"]
    assert line["references"] == [REFERENCE, other.reference]


def test_a_match_confirms_the_booking_and_settles_its_receipt(tan, mailoutbox):
    receipt = TransferReceipt.objects.create(reservation=tan, amount=DUE)
    matched = [{"row": 2, "reference": REFERENCE, "amount": "631.04"}]
    assert command(one()) == {"ok": True, "matched": matched, "unsure": [], "unmatched": []}
    receipt.refresh_from_db()
    run_due()
    assert (fresh(tan).status, paid(tan), receipt.state) == ("confirmed", DUE, "confirmed")
    assert "confirmed" in mailoutbox[-1].subject
    assert command(one()) == {"ok": True, "matched": [], "unsure": [], "unmatched": []}


def test_a_payment_that_staff_recorded_counts_once(tan):
    transfer(tan)
    said = command(statement([Line(DUE, words=REFERENCE)] * 2))
    assert ([x["recordedAlready"] for x in said["matched"]], len(said["unsure"])) == ([True], 1)
    assert paid(tan) == DUE


def test_staff_are_asked_before_they_record_a_matched_transfer_again(tan):
    Reservation.objects.filter(pk=tan.pk).update(deposit=300)
    command(one(Decimal(300)))
    assert isinstance(refusal(transfer, tan, Decimal(300)), Question)


def test_half_that_is_recorded_and_half_that_is_due_is_asked_about(tan, owner_client):
    transfer(tan, DUE / 2)
    screen = Screen(owner_client, one(DUE / 2))
    assert len(screen.lines("possible")[0].select("[type=radio]")) == 3
    screen.press("confirm", **screen.firsts("possible"))
    assert (paid(tan), screen.lines()) == (DUE / 2, [])


def test_overlapping_statements_count_identical_lines_once_each(tan, owner_client):
    half = Line(DUE / 2, "TAN", REFERENCE)
    screen = Screen(owner_client, statement([half]))
    screen.press("confirm", **screen.firsts("likely"))
    # Another export words the same line otherwise, and its sum is now the sum due.
    assert command(statement([half], dbs))["matched"] == []
    assert len(command(statement([half, half]))["matched"]) == 1
    assert command(statement([half, half]))["matched"] == []
    assert paid(tan) == DUE


def test_a_payment_recorded_while_the_page_was_open_is_not_doubled(tan, owner_client):
    screen = Screen(owner_client, one(Decimal(100)))
    transfer(tan, Decimal(100))
    screen.press("confirm", **screen.firsts("likely"))
    assert (paid(tan), "changed since you looked" in screen.text) == (100, True)


def test_an_old_page_and_an_unticked_line_record_nothing(tan, owner_client):
    screen = Screen(owner_client, one())
    old = screen.values()
    screen.press("confirm", **dict.fromkeys(screen.firsts("sure"), ""))
    screen.press("confirm", **old)
    assert (paid(tan), "has changed since you opened it" in screen.text) == (0, True)


def test_a_lapsed_or_cancelled_booking_is_never_sure_and_says_what_follows(tan, owner_client):
    lapsed = hold()
    Reservation.objects.filter(pk=lapsed.pk).update(hold_until=later(minutes=-1))
    cancel(reservation_id=tan.pk, actor=DESK)
    lines = [Line(DUE, words=REFERENCE), Line(lapsed.deposit, words=lapsed.reference)]
    screen = Screen(owner_client, statement(lines))
    assert "listed to be refunded" in screen.text
    assert "The hold has ended" in screen.text
    screen.press("confirm", **screen.firsts("possible"))
    assert (account_of(fresh(tan)).owed, fresh(lapsed).status) == (DUE, "confirmed")


def test_staff_name_the_booking_of_a_line_that_says_nothing(tan, owner_client):
    screen = Screen(owner_client, one(Decimal(200), "<b>DINNER"))
    assert "<b>DINNER" in screen.text
    box = screen.lines("unmatched")[0].select_one("[type=text]")["name"]
    screen.press("check", **{box: "22222"})
    assert (screen.values()[box], "No recent booking" in screen.text) == ("22222", True)
    screen.press("check", **{box: "7kq4m"})
    assert "A part payment: RM 431.04 would still be due." in screen.text
    screen.press("confirm")
    assert paid(tan) == 200


def test_a_fold_opens_on_the_answer_to_a_typed_reference(tan, owner_client):
    Screen(owner_client, one(Decimal(200), "DINNER")).press("finish")
    screen = Screen(owner_client, one(Decimal(200), "DINNER"))
    assert not screen.page.select("[data-section=left][open]")
    box = screen.lines("left")[0].select_one("[type=text]")["name"]
    for typed, answer in (("22222", "No recent booking"), ("7kq4m", "A part payment")):
        screen.press("check", **{box: typed})
        assert answer in screen.page.select_one("[data-section][open]").text


def test_undoing_a_match_strikes_it_out_and_frees_its_line(tan, owner_client, mailoutbox):
    TransferReceipt.objects.create(reservation=tan, amount=DUE)
    screen = Screen(owner_client, one())
    screen.press("confirm")
    undo = f"/admin/money/bank-lines/{BankLine.objects.get().pk}/undo/"
    assert undo in owner_client.get(STATEMENTS).text
    assert "sent a correction" in owner_client.get(undo).text
    owner_client.post(undo)
    screen.reload()
    assert (paid(tan), account_of(fresh(tan)).receipt_waits) == (0, True)
    assert "A correction" in mailoutbox[-1].subject
    assert (len(screen.lines("possible")), command(one())["matched"]) == (1, [])
    screen.press("confirm", **screen.firsts("possible"))
    assert paid(tan) == DUE


def test_undoing_leaves_a_payment_that_staff_recorded(tan, owner_client):
    transfer(tan)
    command(one())
    owner_client.post(f"/admin/money/bank-lines/{BankLine.objects.get().pk}/undo/")
    assert (paid(tan), BankLine.objects.get().payment) == (DUE, None)


def test_checking_again_keeps_what_was_ticked_and_unticked(tan, owner_client):
    lim = owing("Lim")
    lines = [Line(DUE, words=REFERENCE), Line(Decimal(100), words=lim.reference)]
    screen = Screen(owner_client, statement(lines))
    screen.press("check", **screen.firsts("likely") | dict.fromkeys(screen.firsts("sure"), ""))
    assert (paid(tan), paid(lim)) == (0, 0)
    screen.press("confirm")
    assert (paid(tan), paid(lim)) == (0, 100)


def test_lines_left_last_time_are_folded_away(tan, owner_client):
    content = one(Decimal(9), "INVOICE 1")
    Screen(owner_client, content).press("finish")
    assert len(Screen(owner_client, content).lines("left")) == 1


def test_a_column_that_staff_explain_is_remembered(tan, owner_client):
    content = f"Date,Details,Got\n15/01/2027,{REFERENCE},631.04".encode()
    assert 'Answer with --map "Got=' in command(content)["errors"][0]["message"]
    screen = Screen(owner_client, content)
    screen.press("check", **{screen.page.select_one(".books-open select")["name"]: "in"})
    assert len(screen.lines("sure")) == len(command(content)["matched"]) == 1


def test_erasing_a_guest_forgets_their_words_but_not_their_line(tan, owner_client):
    content = one(payer="TAN MEI LING")
    Screen(owner_client, content).press("confirm")
    Reservation.objects.filter(pk=tan.pk).update(status="cancelled")
    assert erase(reservation_ids=[tan.pk], entry_ids=[], actor=MANAGER) == 1
    assert (BankLine.objects.get().words, Statement.objects.exists()) == ("", False)
    assert command(content)["unsure"] == []
