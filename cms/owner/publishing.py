"""From Wagtail's publishing to what guests and agents are served."""

from typing import Any

from django.db import transaction
from django.db.models.signals import post_delete, post_save
from django.utils.timezone import now
from wagtail.images import get_image_model
from wagtail.signals import published, unpublished

from cms.owner.models import FestivalPage
from festivals.models import Festival, SetMenu
from tenants.jobs.kinds import Lane, job
from tenants.jobs.queue import enqueue
from tenants.versions import raise_version


def follow_wagtail() -> None:
    for signal in (published, unpublished):
        signal.connect(_write_down, sender=FestivalPage)
        signal.connect(_outdate, sender=SetMenu)
    for change in (post_save, post_delete):
        change.connect(_outdate, sender=get_image_model())


@transaction.atomic
def _write_down(instance: FestivalPage, **_signal: Any) -> None:
    festival = Festival.objects.filter(pk=instance.festival_id)
    if instance.live:
        festival.update(published=True, copy=instance.as_copy().model_dump(mode="json"))
        if instance.expire_at:
            enqueue(keep_schedule, due=instance.expire_at, page_id=instance.pk)
    else:
        # The copy stays, for the pages of guests who have booked.
        festival.update(published=False)
    raise_version()


def _outdate(**_signal: Any) -> None:
    raise_version()


def plan_publishing(page: FestivalPage) -> None:
    """Wagtail only notes when a revision is to go live, and leaves the rest to cron."""
    waiting = page.revisions.exclude(approved_go_live_at=None)
    for moment in waiting.values_list("approved_go_live_at", flat=True):
        enqueue(keep_schedule, due=moment, page_id=page.pk)


@job("page.keep_schedule", Lane.MONEY, seconds=90)
@transaction.atomic
def keep_schedule(*, page_id: int) -> None:
    """Publish or take down the page if its time has come, and its owner still wants that."""
    pages = FestivalPage.objects.select_for_update(no_key=True).filter(pk=page_id)
    for page in pages.filter(live=True, expire_at__lte=now()):
        waiting = page.scheduled_revision
        page.unpublish(set_expired=True, log_action="wagtail.unpublish.scheduled")
        if waiting:  # unpublishing forgets it
            waiting.save(update_fields=["approved_go_live_at"])
    for page in pages.all():
        for revision in page.revisions.filter(approved_go_live_at__lte=now()):
            revision.publish(log_action="wagtail.publish.scheduled")
