import io
import zipfile

import pytest
from django.db import transaction

from booking import erasure
from booking.actions.arrive import mark_no_show, seat
from booking.actions.correct_contact import correct_contact
from booking.guests.families import family_with, gather_families
from booking.guests.links import family_url, manage_url
from booking.models import Family, Invitation, Reservation, Visit
from booking.ordering.orders import Contact
from booking.spreadsheets.history import import_families
from booking.spreadsheets.importing import import_book
from booking.spreadsheets.reader.questions import Answers
from tenants.jobs.running import run_due
from tests.cms.families.screens import soup, words
from tests.fixtures.bookings import DESK, book, catalog, edit, hold, pay_cash
from tests.fixtures.families import book_of, came_last_year, in_days, invited, last_year, row

pytestmark = pytest.mark.usefixtures("jixing")

PHONE = "+60162000001"
STRANGER = Contact("Someone else", PHONE, "else@example.com")


def page_of(phone=PHONE):
    return f"/admin/families/{family_with(phone).pk}/"


def noted(client, note, phone=PHONE, **more):
    family = family_with(phone)
    typed = {"name": family.name, "email": family.email, "revision": family.revision}
    return client.post(page_of(phone), typed | {"note": note} | more)


def test_an_online_booking_joins_only_once_paid_and_changes_nothing(desk_client):
    came_last_year(row(1))
    noted(desk_client, "", news="on")
    before = Family.objects.values().get()
    party = hold(contact=STRANGER)
    gather_families()
    assert Visit.objects.count() == 1
    pay_cash(party)
    assert party.visit.family_id == before["id"] and Family.objects.values().get() == before
    assert before["news_by"] == "desk@jixing.example"


def test_with_no_deposit_it_joins_when_the_party_comes_and_a_no_show_is_nobodys():
    edit(catalog().festival, deposit_kind="none")
    mark_no_show(reservation_id=hold(contact=STRANGER).pk, actor=DESK)
    came = hold()
    gather_families()
    assert not Family.objects.exists()
    seat(reservation_id=came.pk, actor=DESK)
    assert Family.objects.get().phone == came.phone


def test_the_desk_sees_the_family_as_it_types_and_at_the_door_but_guests_never_do(
    desk_client, jixing_client, mailoutbox
):
    came_last_year(row(1, room="Private Room"), row(1, offset=2, status="no show"))
    noted(desk_client, "<i>Slow to pay</i>")
    hold(contact=STRANGER)
    typed = {"of": catalog().festival.pk, "look": 1, "phone": "016 200 0001"}
    answer = desk_client.post("/admin/desk/book/", typed).json()
    assert answer["caller"] == {"name": "Family 1", "email": "family1@example.com"}
    for shown in ("Private Room", catalog().served("10a").title.en, "No-shows", "&lt;i&gt;Slow"):
        assert shown in answer["booked"]

    regular, new = book(contact=Contact("Mr Tan", PHONE, "t@example.com"), actor=DESK), book()
    door = soup(desk_client.get(f"/admin/desk/sittings/{regular.day_sitting_id}/"))
    marked = [each["id"] for each in door.select("tbody tr") if "Regular" in words(each)]
    assert marked == [f"party-{regular.pk}"] != [f"party-{new.pk}"]
    assert "Slow to pay" in desk_client.get(f"/admin/desk/reservations/{regular.pk}/").text
    run_due()
    seen = [jixing_client.get(url(regular)).text for url in (manage_url, family_url)]
    assert not any("Slow to pay" in text for text in seen + [each.body for each in mailoutbox])


def test_a_stale_or_mistyped_form_changes_nothing_and_loses_nothing(desk_client):
    came_last_year(row(1))
    noted(desk_client, "First")
    for wrong in ({"revision": 0}, {"email": "not an email"}):
        page = soup(noted(desk_client, "Second", **wrong))
        assert words(page.select_one("#error")) and page.textarea.text == "Second"
    assert family_with(PHONE).note == "First"


def test_doubles_become_one_record_that_either_phone_finds(manager_client):
    came_last_year(row(1), row(2, offset=2), row(3))
    noted(manager_client, "Likes the window")
    noted(manager_client, "Grandmother's chair", "+60162000002", news="on")
    address = f"{page_of()}merge/"
    page = soup(manager_client.get(address, {"q": "2000002"}))
    sent = {x["name"]: x["value"] for x in page.select("[name=revision], [name=double]")}
    assert manager_client.post(address, sent).url == page_of() == page_of("+60162000002")
    assert "since you opened it" in manager_client.post(address, sent).text
    book(contact=Contact("Son", "+60162000002"), actor=DESK)
    family = family_with(PHONE)
    assert (family.note, family.news_since) == ("Likes the window\nGrandmother's chair", None)
    assert family.visits.count() == 3
    listed = soup(manager_client.get("/admin/families/")).select(".who a")
    assert [words(each) for each in listed] == ["Family 3", "Family 1"]


def test_a_corrected_phone_takes_the_booking_to_its_real_family():
    came_last_year(row(1))
    party = hold(contact=Contact("Tan", "+60169999999"), actor=DESK)
    correct_contact(reservation_id=party.pk, contact=Contact("Tan", PHONE), actor=DESK)
    assert Family.objects.get().visits.count() == 2


def test_a_book_of_bookings_makes_families_too():
    import_book(catalog(), "Date,Time,Name,Tel,Pax\n除夕,17:30,Koh,0162000001,10".encode())
    run_due()
    assert family_with(PHONE).visits.get().reservation == Reservation.objects.get()


def test_a_list_needs_only_names_and_phones_and_leaves_known_families_alone():
    came_last_year(row(1))
    listed = "姓名;电话\nAnother name;0162000001\n陈太;016-200 0002\nNo phone;\nShort;123".encode()
    report = import_families(catalog(), listed, year=last_year())
    assert (report.problems, report.counts) == ([], {"same": 1, "new": 1})
    assert [each.split(":")[0] for each in report.unread] == ["Row 4", "Row 5"]
    assert set(Family.objects.values_list("name", flat=True)) == {"Family 1", "陈太"}


def test_a_book_again_corrects_its_rows_and_an_unknown_room_is_asked_about():
    came_last_year(row(1), row(1, time="20:15"))
    came_last_year(row(1, pax=20), row(1, time="20:15"))
    assert [len(each.tables) for each in Visit.objects.order_by("id")] == [2, 1]
    odd, year = book_of(row(2, room="Garden")), last_year()
    [asked] = import_families(catalog(), odd, year=year).problems
    assert asked.question.words == "Garden" and Family.objects.count() == 1
    import_families(catalog(), odd, year=year, answers=Answers(typed={"Garden": "privateRoom"}))
    assert Visit.objects.latest("id").tables == [["10a", 10, "privateRoom"]]


def test_a_copy_and_erasure_cover_the_family_and_no_upgrade_brings_it_back(owner_client):
    [party] = invited(row(1))
    noted(owner_client, "Likes the window", news="on")
    asked = {"guest": "family1@example.com"}
    page = soup(owner_client.post("/admin/privacy/guest/", asked))
    ticked = asked | {"families": page.select_one("[name=families]")["value"]}
    copy = owner_client.post("/admin/privacy/guest/", ticked | {"copy": ""})
    text = zipfile.ZipFile(io.BytesIO(b"".join(copy))).read("your-data.html").decode()
    assert all(x in text for x in ("Likes the window", "Agreed to news", str(last_year())))
    owner_client.post("/admin/privacy/guest/", ticked | {"erase": ""})
    gather_families()
    assert not Family.objects.exists()
    assert list(Visit.objects.values_list("reservation", "name")) == [(party.pk, "")]


def test_a_restore_does_not_bring_an_erased_family_back(
    settings, tmp_path, django_capture_on_commit_callbacks
):
    settings.MEDIA_ROOT = tmp_path
    came_last_year(row(1), row(2))
    with transaction.atomic():
        with django_capture_on_commit_callbacks(execute=True):
            ids = [family_with(PHONE).pk]
            erasure.erase(reservation_ids=[], entry_ids=[], family_ids=ids, actor=DESK)
        transaction.set_rollback(True)
    assert erasure.erase_again() == 1
    assert list(Visit.objects.values_list("family__name", flat=True)) == ["Family 2"]


def test_retention_takes_old_meals_and_then_the_family(time_machine):
    [party] = invited(row(1))
    came_last_year(row(2))
    import_families(catalog(), b"Name,Phone\nListed,0162000003", year=last_year())
    erasure.erase_before(in_days(-1), actor=DESK)
    assert set(Family.objects.values_list("name", flat=True)) == {"Family 1", "Listed"}
    assert (Visit.objects.get().reservation, Invitation.objects.get().repeats) == (party, None)
    time_machine.move_to(party.when.ends_at.replace(year=party.when.ends_at.year + 3))
    erasure.erase_before(in_days(-730), actor=DESK)
    assert not (Family.objects.exists() or Visit.objects.exists())
