import pytest

from booking.desk.search import ON_A_PAGE, search
from booking.models import Reservation
from booking.ordering.orders import Contact
from tests.cms.desk.screens import SCRIPT
from tests.fixtures.bookings import DESK, day, hold

GUESTS = {
    "Tan Mei Ling": "+60123456789",
    "陈大文": "+60170012388",
    "曾先生": "+6591234000",
    "呂小姐 O'Neil": "",
    "100% Kumar": "+447911123456",
    "陈美凤（小姐）": "",
    "Renée D’Cotta": "",
    "黄美玲": "+60198881133",
}
FINDS = {
    "Tan Mei Ling": ["tan", "LING mei tan", "ｔａｎ", "tan mei-ling", "6789", "012-345 6789",
                     "01234", "+60 (0)12 345", "0060123456789", "７８９", "JX-CNY27-7KQ4M",
                     "jx cny27 7kq4m", "7kq4m", "kq4", "mei@", "Mdm Tan Mei Ling", "tan 6789",
                     "Mr. Tan 012-345 6789"],
    "陈美凤（小姐）": ["陈美凤（小姐）", "陈美凤 (小姐)", "陳美鳳"],
    "Renée D’Cotta": ["D'Cotta", "dcotta", "renee", "RENÉE", "rene\u0301e\u200e"],
    "黄美玲": ["黃美玲", "黄美玲女士", "huang 1133"],
    "陈大文": ["陳大", "大文", "chendawen", "Chen Da Wen", "dawen chen", "chend", "chén dà",
               "0012388", "017 001 2388"],
    "曾先生": ["zeng", "ceng xiansheng", "+65 9123", "9123 4000"],
    "呂小姐 O'Neil": ["lv", "lü xiaojie", "o'neil", "吕"],
    "100% Kumar": ["%", "kumar", "07911 123456"],
    None: ["wong", "_", "\\", "tan 1133", "^", "]", "[a", "5555", "\x00zz", "xian" * 200, "...",
           "' or 1=1"],
}  # fmt: skip


def test_a_reservation_is_found_by_what_a_caller_remembers(jixing):
    for n, (name, phone) in enumerate(GUESTS.items()):
        made = hold(actor=DESK, contact=Contact(name, phone, "" if n else "mei@example.com"))
        reference = f"JX-CNY27-{'WWWW' + 'CFHRTXY'[n - 1] if n else '7KQ4M'}"
        Reservation.objects.filter(pk=made.pk).update(reference=reference)
    found = {q: [each.name for each in search(q)] for queries in FINDS.values() for q in queries}
    assert found == {q: [name] if name else [] for name, queries in FINDS.items() for q in queries}


@pytest.mark.parametrize("count", [ON_A_PAGE, ON_A_PAGE + 1])
def test_the_list_has_a_page_for_those_past_thirty(desk_client, count):
    for n in range(count):
        hold(actor=DESK, contact=Contact("<b>Lim"), date=day(n % 4 + 1))
    listed = desk_client.get("/admin/desk/reservations/?q=lim", headers=SCRIPT).content.decode()
    assert listed.count("&lt;b&gt;Lim") == ON_A_PAGE
    assert ("?q=lim&amp;p=2" in listed) == (count > ON_A_PAGE)
    last = desk_client.get("/admin/desk/reservations/?q=lim&p=2").text
    assert last.count("&lt;b&gt;Lim") == (count - ON_A_PAGE or ON_A_PAGE)
