import pytest

from booking.models import Invitation
from cms.families.views import invitations as screen
from tests.cms.families.screens import invite_page, send_as_it_stands, words
from tests.fixtures.families import came_last_year, row

pytestmark = pytest.mark.usefixtures("jixing")


def test_too_many_to_list_are_shown_a_day_at_a_time_and_can_all_be_invited(
    owner_client, monkeypatch
):
    monkeypatch.setattr(screen, "MOST_SHOWN", 3)
    later = [row(3, offset=2), row(4, offset=3), row(5, offset=3, status="no show")]
    came_last_year(row(1), row(2), *later)
    page = invite_page(owner_client)
    first, _unticked = (each["value"] for each in page.select("[name=visit]"))
    assert "among the other 3" in words(page)
    assert "list has changed" in send_as_it_stands(owner_client, page, rest="2").text
    send_as_it_stands(owner_client, page, visit=first)
    names = Invitation.objects.values_list("repeats__name", flat=True)
    assert set(names) == {"Family 1", "Family 3", "Family 4"}
