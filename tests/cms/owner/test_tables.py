"""The grid, and every other edit that touches stock."""

import datetime as dt
import threading

import pytest
from django.db import connection, transaction

from booking.actions.cancel import cancel
from booking.actions.join_waitlist import join_waitlist
from booking.actors import Actor, Channel
from booking.editing.cells import Count, Edit, save_grid
from booking.messages.reminders import remind
from booking.models import Task
from booking.ordering.orders import Contact
from festivals.refusals import Code, Refusal
from tenants.context import entered
from tenants.jobs.queue import jobs_of
from tenants.jobs.running import run_due
from tests.cms.owner.screens import (
    count_edit,
    form_values,
    hours_edit,
    place,
    saved,
    soup,
    submit,
    url,
    words,
)
from tests.fixtures.bookings import (
    DESK,
    book,
    catalog,
    day,
    fresh,
    guest,
    hold,
    left,
    order,
    refusal,
    slot,
)
from tests.fixtures.live import eventually


def links(response):
    return {link["href"] for link in soup(response).select("a[href]")}


def ways_out(*reservations):
    move = f"/admin/desk/sittings/{reservations[0].day_sitting_id}/clear/"
    return {move, *(f"/admin/desk/reservations/{each.pk}/" for each in reservations)}


def cell(response, **where):
    key = "-".join(map(str, place(**where)))
    return soup(response).select_one(f'[data-place="{key}"]')


def test_each_cell_shows_sold_held_and_left(manager_client):
    book(partySize=20), hold()
    shown = cell(manager_client.get(url("tables/")))
    assert list(shown.stripped_strings) == ["12 left", "2 sold, 1 held"]


def test_tables_kept_back_are_for_the_desk_alone(manager_client):
    saved(manager_client.post(url("tables/"), count_edit("２０", kept=" 5 ")))
    assert (left(), left(staff=True)) == (15, 20)


def test_going_below_what_is_sold_is_refused_with_the_reservations(manager_client):
    parties = [book(partySize=60), book(partySize=50, tables=5), hold(actor=DESK, tables=2)]
    elsewhere = count_edit(9, sitting="dinner-2")
    answer = manager_client.post(url("tables/"), count_edit(10) | elsewhere)
    assert "Main Hall cannot go down to 10: 12 are sold or held" in words(answer)
    assert ways_out(*parties) <= links(answer)
    assert (slot().tables, slot(sitting="dinner-2").tables) == (15, 15)
    assert cell(answer, sitting="dinner-2").input["value"] == "9"
    saved(manager_client.post(url("tables/"), count_edit(12)))
    assert left() == 0


def test_a_sitting_with_reservations_cannot_close(manager_client):
    party = book()
    answer = manager_client.post(url("tables/"), hours_edit(closed=True))
    assert "cannot close while it has reservations" in words(answer)
    assert ways_out(party) <= links(answer)
    assert not slot().day_sitting.closed


def test_a_closed_sitting_gives_its_reason_and_can_open_again(manager_client):
    closing = hours_edit(closed=True, reason="A wedding", reason_zh="婚宴包场")
    saved(manager_client.post(url("tables/"), closing))
    refused = refusal(hold)
    assert refused.code == Code.SITTING_CLOSED
    assert "A wedding" in refused.message.en and "婚宴包场" in refused.message.zh
    assert "is closed. Open it" in words(manager_client.post(url("tables/"), count_edit(3)))
    saved(manager_client.post(url("tables/"), hours_edit(closed=False) | count_edit(3)))
    assert left() == 3


@pytest.mark.parametrize("part", ["days", "sittings", "seatings", "menus", "add-ons", "festival"])
def test_what_is_sold_cannot_be_deleted(manager_client, part):
    add_on = next(iter(catalog().add_ons.values()))
    party, when = book(addOns=[{"id": add_on.key, "quantity": 1}]), slot().day_sitting
    ids = {"days": when.day_id, "sittings": when.sitting_id, "seatings": slot().seating_id}
    ids |= {"menus": catalog().menus["10a"].pk, "add-ons": add_on.pk}
    address = url(f"{part}/{ids[part]}/delete/" if part in ids else "delete/")
    answer = manager_client.post(address)
    assert "cannot be deleted, because it has reservations" in words(answer)
    assert ways_out(party) <= links(answer)
    assert manager_client.get(url("page/")).status_code == 302
    cancel(reservation_id=party.pk, actor=DESK)
    assert "your records of these refer to it" in words(manager_client.post(address))


def test_what_is_unsold_can_be_deleted(manager_client):
    book()
    last = max(catalog().days.values(), key=lambda each: each.date)
    saved(manager_client.post(url(f"days/{last.pk}/delete/")))
    saved(manager_client.post(url(f"menus/{catalog().menus['6a'].pk}/delete/")))
    saved(manager_client.post(url(f"seatings/{catalog().seatings['vipRoom'].pk}/delete/")))
    assert (len(catalog().days), len(catalog().menus), len(catalog().seatings)) == (8, 5, 2)


def test_overlapping_sittings_are_refused_naming_both(manager_client):
    answer = words(manager_client.post(url("tables/"), hours_edit(ends="20:30")))
    assert "First dinner 17:30–20:30 and" in answer
    assert "Second dinner 20:15–22:30 would overlap in Main Hall" in answer
    first = url(f"sittings/{catalog().sittings['dinner-1'].pk}/")
    assert "would overlap" in words(submit(manager_client, first, ends="21:00"))
    saved(submit(manager_client, first, ends="20:15"))


def test_a_sitting_past_midnight_may_not_run_into_the_next_days(manager_client):
    late = hours_edit({"date": day(1), "sitting": "dinner-2"}, starts="22:30", ends="00:30")
    early = hours_edit({"date": day(2), "sitting": "lunch"}, starts="00:15", ends="02:00")
    assert "would overlap" in words(manager_client.post(url("tables/"), late | early))
    saved(manager_client.post(url("tables/"), late))
    slip = hours_edit(ends="07:45")
    assert "more than 12 hours" in words(manager_client.post(url("tables/"), slip))


def test_sittings_may_overlap_in_different_seatings(manager_client):
    hours = {"starts": "18:00", "ends": "21:00"}
    saved(submit(manager_client, url("sittings/add/"), name="Banquet", name_zh="宴会", **hours))
    saved(submit(manager_client, url("seatings/add/"), name="Roof Garden", name_zh="天台"))
    at = (place()[0], catalog().sittings["banquet"].pk, catalog().seatings["roof-garden"].pk)
    saved(manager_client.post(url("tables/"), count_edit(6, at=at)))
    assert left(sitting="banquet", seating="roof-garden") == 6
    saved(manager_client.post(url("tables/"), count_edit("", at=at)))
    assert "banquet" not in catalog().sittings_on(dt.date.fromisoformat(day()))


def test_a_colleagues_edit_is_shown_before_it_can_be_replaced(owner_client, manager_client):
    mine, apart = count_edit(18), count_edit(7, sitting="dinner-2")
    saved(owner_client.post(url("tables/"), count_edit(20)))
    saved(manager_client.post(url("tables/"), apart))
    answer = manager_client.post(url("tables/"), mine)
    assert "A colleague has just set" in words(answer) and "Main Hall to 20" in words(answer)
    assert slot().tables == 20
    assert (cell(answer)["data-seen"], cell(answer).input["value"]) == ("20,0", "18")


def test_a_colleagues_hours_and_forms_are_not_overwritten_unseen(owner_client, manager_client):
    mine = hours_edit(starts="17:00")
    saved(owner_client.post(url("tables/"), hours_edit(starts="17:45")))
    assert "17:45–19:45. Save again" in words(manager_client.post(url("tables/"), mine))

    opened = form_values(manager_client.get(url("terms/")))
    saved(submit(owner_client, url("terms/"), deposit_value="30"))
    answer = manager_client.post(url("terms/"), opened | {"max_online_tables": 4})
    assert "A colleague has just changed this to “30.00”" in words(answer)
    saved(manager_client.post(url("terms/"), form_values(answer)))
    assert catalog().festival.max_online_tables == 4


@pytest.mark.parametrize("typed", ["-1", "2.5", "ten", "1000", "9" * 5000, "\0"])
def test_a_bad_count_is_refused_and_kept(manager_client, typed):
    answer = manager_client.post(url("tables/"), count_edit(typed))
    assert "Main Hall needs a whole number of tables" in words(answer)
    assert "faulty" in cell(answer)["class"]


def test_other_bad_grids_are_refused(manager_client):
    def answer(data):
        return words(manager_client.post(url("tables/"), data))

    assert "cannot keep back more tables" in answer(count_edit(2, kept=3))
    assert "needs a start, an end" in answer(hours_edit(starts="25:00"))
    assert "has deleted a day" in answer({"seen-9999-1-1": "0,0", "tables-9999-1-1": "1"})


def test_new_tables_go_to_the_waitlist_first(manager_client):
    room = {"setId": "10b", "seatingType": "vipRoom"}
    book(**room)
    entry = join_waitlist(catalog(), order(**room), contact=guest(), actor=Actor(Channel.PAGE))
    saved(manager_client.post(url("tables/"), count_edit(2, seating="vipRoom")))
    entry.refresh_from_db()
    assert entry.reservation.upcoming and left(seating="vipRoom") == 0


def test_new_hours_move_the_invitation_and_the_reminder(manager_client, mailoutbox):
    party, other = book(), book(sitting="dinner-2")
    by_phone = book(actor=DESK, contact=Contact("Mr Lim", "+60123456789"))
    run_due()
    mailoutbox.clear()
    saved(manager_client.post(url("tables/"), hours_edit(starts="17:00")))
    run_due()
    [mail] = mailoutbox
    assert mail.to == [party.email] and "from 17:00 to 19:45" in mail.body
    assert any(
        f"SEQUENCE:{party.revision + 1}" in part.get_payload(decode=True).decode()
        for part in mail.message().walk()
        if part.get_content_type() == "text/calendar"
    )
    assert (fresh(party).revision, fresh(other).revision) == (party.revision + 1, other.revision)
    assert Task.objects.get(kind=Task.Kind.TELL_GUEST, about="changed").reservation == by_phone
    due = slot().day_sitting.starts_at - dt.timedelta(hours=48)
    assert jobs_of(remind).filter(due=due, arguments={"reservation_id": party.pk}).exists()


def test_add_on_stock_cannot_go_below_what_is_ordered(manager_client):
    pig = next(each for each in catalog().add_ons.values() if each.stock)
    party = book(addOns=[{"id": pig.key, "quantity": 3}])
    answer = submit(manager_client, url(f"add-ons/{pig.pk}/"), stock=2)
    assert "cannot go down to 2: 3 are ordered" in words(answer)
    assert f"/admin/desk/reservations/{party.pk}/" in links(answer)
    saved(submit(manager_client, url(f"add-ons/{pig.pk}/"), stock=3))
    assert refusal(hold, addOns=[{"id": pig.key, "quantity": 1}]).code == Code.SOLD_OUT


def test_days_are_added_with_their_names_and_another_days_tables(manager_client):
    saved(submit(manager_client, url("days/add/"), first=day(5), last=day(7)))
    assert catalog().days[dt.date.fromisoformat(day(7))].title == ("Day 8", "初八")
    assert left(date=day(7)) == 15
    assert "at most 120 days" in words(submit(manager_client, url("days/add/"), last=day(125)))


def test_an_edit_waits_for_a_booking_in_progress_and_then_counts_it(committed, jixing):
    outcome, at = [], place(seating="vipRoom")
    festival_id = catalog().festival.pk

    def take_the_table_away():
        try:
            with entered(jixing):
                save_grid(festival_id, counts={at: Edit(Count(1), Count(0))}, hours={}, actor=DESK)
        except Refusal as refused:
            outcome.append(str(refused))
        finally:
            connection.close()

    def somebody_waits():
        with connection.cursor() as cursor:
            cursor.execute("SELECT count(*) FROM pg_locks WHERE NOT granted")
            return cursor.fetchone()[0]

    owner = threading.Thread(target=take_the_table_away)
    with transaction.atomic():
        hold(setId="10b", seatingType="vipRoom")
        owner.start()
        eventually(somebody_waits)
    owner.join()
    assert "cannot go down to 0: 1 are sold or held" in outcome[0]
