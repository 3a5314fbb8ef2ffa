"""The Chinese of the staff screens is whole, and is what Django serves."""

import pytest
from babel.messages import Catalog
from babel.messages.mofile import read_mo
from babel.messages.pofile import read_po
from django.utils import translation

from deploy.translations import MO, PO, faults, refreshed

REMEDY = "Run `.venv/bin/python -m deploy.translations`."


@pytest.fixture(scope="module")
def current():
    return refreshed()


def words(catalog):
    return {
        str(each.id if not each.pluralizable else each.id[0]): "".join(each.string)
        for each in catalog
        if each.id
    }


def test_every_string_has_chinese_with_the_same_placeholders(current):
    assert faults(current) == [], REMEDY


@pytest.mark.parametrize(("file", "read"), [(PO, read_po), (MO, read_mo)], ids=["po", "mo"])
def test_the_files_are_up_to_date(current, file, read):
    with file.open("rb") as stored:
        assert words(read(stored)) == words(current), REMEDY


@pytest.mark.parametrize(
    "chinese", ["", "剩 桌", "剩 %(n)s 桌", "剩 %(count)d 桌", "剩 %(count)s%"]
)
def test_missing_chinese_or_a_wrong_placeholder_is_a_fault(chinese):
    catalog = Catalog()
    catalog.add("%(count)s left", chinese)
    assert len(faults(catalog)) == 1


def test_django_counts_in_chinese():
    with translation.override("zh-hans"):
        counted = [translation.ngettext("%(count)s table", "%(count)s tables", n) for n in (1, 2)]
    assert counted == ["%(count)s 桌"] * 2


def test_screens_follow_the_browser_and_guests_pages_do_not(manager_client, jixing_client):
    chinese = {"accept-language": "zh-CN"}
    assert "复制新春团圆宴" in manager_client.get("/admin/festivals/", headers=chinese).text
    assert translation.get_language() == "en"
    assert "Book a table" in jixing_client.get("/", headers=chinese, follow=True).text
