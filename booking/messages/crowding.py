"""Telling the restaurant that unpaid holds are filling a sitting."""

import datetime as dt

from django.utils.timezone import now

from booking.guests.rations import Ration
from booking.messages.letter import Letter, send
from booking.stock.crowding import crowds
from festivals.catalog import catalog_of
from festivals.text import Text
from tenants.jobs.kinds import Lane, job
from tenants.jobs.queue import enqueue_once
from tenants.versions import per_version

_WARNINGS = Ration("crowding", dt.timedelta(days=1), {"sitting": 1})
_MINUTES_BETWEEN_LOOKS = 5


def watch_for_crowding() -> None:
    moment = now().replace(second=0, microsecond=0)
    to_go = _MINUTES_BETWEEN_LOOKS - moment.minute % _MINUTES_BETWEEN_LOOKS
    _plan_once(moment + dt.timedelta(minutes=to_go))


@per_version
def _plan_once(due: dt.datetime) -> bool:
    # Cached, so that a rush pays for it once. Each process's look is the same job.
    enqueue_once(warn_of_crowds, due=due)
    return True


@job("mail.crowding", Lane.MESSAGES, seconds=90)
def warn_of_crowds() -> None:
    for crowd in crowds():
        if _WARNINGS.used_up(sitting=str(crowd.sitting.pk)):
            continue
        catalog = catalog_of(crowd.festival_id)
        heading = Text("Unpaid holds are filling a sitting", "未付订金的留位正占满一个时段")
        said = Text(
            "{when}: {held} of its {tables} tables are held online with nothing paid. "
            "If they do not look like real guests, you can release them together.",
            "{when}：{tables}桌中有{held}桌是网上留位，尚未付款。如果不像真实的客人，可一并释出。",
        ).fill(when=crowd.sitting.title, held=crowd.held, tables=crowd.tables)
        link = catalog.restaurant.url(f"/admin/desk/sittings/{crowd.sitting.pk}/unpaid/")
        buttons = [(Text("See the holds", "查看留位"), link)]
        letter = Letter(str(heading), heading, [said], buttons=buttons)
        send(catalog, letter, to=catalog.profile.email)
        _WARNINGS.count(sitting=str(crowd.sitting.pk))
