"""Who has answered a festival's invitations. Each answer is read from its booking as it stands."""

from typing import Any

from django.db import models
from django.db.models import Case, Count, Q, QuerySet, Value, When
from django.utils.timezone import now
from django.utils.translation import gettext_lazy as _

from booking.models import Invitation, Status
from festivals.catalog import Catalog


class Answer(models.TextChoices):
    SENDING = "sending", _("Being sent")
    WAITING = "waiting", _("No answer yet")
    PAYING = "paying", _("Paying")
    ACCEPTED = "accepted", _("Accepted")
    DECLINED = "declined", _("Declined")
    LAPSED = "lapsed", _("Lapsed")
    CANCELLED = "cancelled", _("Accepted, then cancelled")
    NO_ROOM = "noRoom", _("Could not be invited")


def invitations_to(catalog: Catalog) -> QuerySet[Any]:
    """Each with its `answer`."""
    held, cancelled = (Q(reservation__status=x) for x in (Status.HELD, Status.CANCELLED))
    unpaid = Q(reservation__hold_until__isnull=False)
    over = held & Q(reservation__lapses=True, reservation__hold_until__lte=now())
    first_that_fits = [
        (Q(problem__isnull=False), Answer.NO_ROOM),
        (Q(reservation=None), Answer.SENDING),
        (cancelled & unpaid, Answer.DECLINED),
        (cancelled, Answer.CANCELLED),
        (over | Q(reservation__status=Status.EXPIRED), Answer.LAPSED),
        (held & unpaid & Q(reservation__lapses=False), Answer.PAYING),
        (held & unpaid & Q(sent_at=None), Answer.SENDING),
        (held & unpaid, Answer.WAITING),
    ]
    whens = (When(condition, Value(answer.value)) for condition, answer in first_that_fits)
    theirs = Invitation.objects.filter(festival=catalog.festival)
    known = theirs.filter(Q(reservation__isnull=False) | Q(repeats__family__isnull=False))
    return known.annotate(answer=Case(*whens, default=Value(Answer.ACCEPTED.value)))


def tally(catalog: Catalog) -> dict[Answer, int]:
    counts = dict(invitations_to(catalog).values_list("answer").annotate(Count("id")))
    return {answer: counts[answer] for answer in Answer if answer in counts}
