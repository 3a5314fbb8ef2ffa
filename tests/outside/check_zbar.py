"""QR codes, as ZBar reads them: from the download, and from the screen."""

from django.urls import reverse

from tests.fixtures.bookings import catalog
from tests.fixtures.staff import sign_in
from tests.outside.programs import run


def read(picture):
    return run("zbarimg", "--quiet", "--raw", "--nodbus", picture).split()


def test_the_downloaded_code_leads_to_the_festival(jixing, owner_client, tmp_path):
    download = owner_client.get(reverse("owner:qr", args=[catalog().festival.pk]))
    (tmp_path / "qr.png").write_bytes(b"".join(download.streaming_content))
    assert read(tmp_path / "qr.png") == [f"http://jixing.localhost/{catalog().festival.slug}/"]


def test_the_poster_and_the_second_step_can_be_read_off_the_screen(live, jixing, page, tmp_path):
    def on_screen(path):
        page.goto(live.url("jixing", path))
        page.screenshot(path=tmp_path / "screen.png", full_page=True)
        return read(tmp_path / "screen.png")

    sign_in(page, live, "owner")
    festival = catalog().festival
    poster = reverse("owner:poster", args=[festival.pk])
    assert on_screen(poster) == [live.url("jixing", f"/{festival.slug}/")]
    [code] = on_screen(reverse("staff_second_step"))
    assert code.startswith("otpauth://totp/") and "secret=" in code
