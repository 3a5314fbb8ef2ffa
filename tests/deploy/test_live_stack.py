from django.contrib.auth.models import User
from django.utils import timezone

from tenants.models import Job
from tests.fixtures.live import eventually


def test_a_browser_with_webmcp_signs_in_as_a_user_that_the_test_made(live, jixing, page):
    User.objects.create_superuser("boss@example.com", "boss@example.com", "a long password")
    page.goto(live.url("jixing", "/admin/"))
    assert page.evaluate("'modelContext' in document")
    page.fill("[name=username]", "boss@example.com")
    page.fill("[name=password]", "a long password")
    page.keyboard.press("Enter")
    page.wait_for_url(lambda url: "/login/" not in url)


def test_the_worker_sweeps_up_a_job_that_nobody_announced(live, jixing):
    row = Job.objects.create(restaurant=jixing, name="no.such.job", lane="long", due=timezone.now())
    assert "no.such.job" in eventually(lambda: Job.objects.get(pk=row.pk).error)
