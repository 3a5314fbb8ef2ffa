"""What `reunion doctor` looks at. A check returns what it found, or raises what is wrong."""

import base64
import json
import os
import shutil
import time
from collections.abc import Callable
from datetime import UTC, datetime, timedelta

from django.conf import settings
from django.contrib.auth.models import User
from django.core import mail
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import connection
from django.db.models import Min
from django.utils import timezone

from booking.messages.envelope import platform_address
from booking.payments.stripe import gateway
from deploy.backups import kept
from deploy.http.monitoring import full_disk
from deploy.runtime.installation import Installation, OperatorError
from tenants.context import entered
from tenants.jobs import queue
from tenants.jobs.broker import LOOK, app
from tenants.models import Domain, Job, Restaurant, StripeAccount
from tenants.schemas import outdated_schemas

LONGEST_LAG = timedelta(minutes=1)
OLDEST_BACKUP = 2 * kept.EVERY + timedelta(hours=1)
WORKER_SECONDS = 5
TOKEN_NOTICE = timedelta(days=30)
TOKEN_HEADER_BYTES = 69  # its version, signature and length, before the JSON

Check = Callable[[], str]


class Advice(OperatorError):
    """Worth knowing, though nothing is broken."""


def database() -> str:
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT current_setting('server_version'), current_setting('max_connections')::int,"
            " count(*) FROM pg_stat_activity WHERE backend_type = 'client backend'"
        )
        version, most, used = cursor.fetchone()
    if used > most * 0.8:
        raise Advice(f"{used} of {most} connections are in use. Raise max_connections.")
    return f"PostgreSQL {version}, {used} of {most} connections in use"


def migrations() -> str:
    if outdated := outdated_schemas():
        raise OperatorError(f"{len(outdated)} schemas are out of date, such as {outdated[0]}.")
    return "every schema is up to date"


def broker() -> str:
    with app.connection_for_write() as valkey:
        valkey.ensure_connection(max_retries=0)
    return "it answers"


def workers() -> str:
    with app.connection_for_write() as valkey:
        app.send_task(LOOK, connection=valkey.ensure_connection(max_retries=0), retry=False)
        deadline = time.monotonic() + WORKER_SECONDS
        while valkey.default_channel.client.llen(app.conf.task_default_queue):
            if time.monotonic() > deadline:
                raise OperatorError(f"None took a message in {WORKER_SECONDS} seconds.")
            time.sleep(0.1)
    return "one took a message"


def job_lag() -> str:
    if (lag := queue.lag()) > LONGEST_LAG:
        raise OperatorError(f"A job has waited {lag.total_seconds():.0f} seconds.")
    return f"{lag.total_seconds():.0f} s"


def failed_jobs() -> str:
    if failed := Job.objects.filter(state=Job.State.FAILED).count():
        raise OperatorError(f"{failed} have been given up on.")
    return "none"


def mail_server() -> str:
    with mail.mailers.default:
        if settings.MAIL_PROVIDER:
            return f"it goes to {settings.MAIL_PROVIDER.title()}, whose key only a mail can try"
        return "{host}:{port} accepts us".format_map(vars(mail.mailers.default))


def bounces() -> str:
    if not settings.MAIL_PROVIDER:
        raise Advice(
            f"Over SMTP they go to {platform_address()}, and no desk sees them."
            " Name a provider in EMAIL_URL."
        )
    return f"the provider is to report them to {settings.PLATFORM_URL}/mail/events"


def uploads() -> str:
    with entered(Restaurant(slug="_doctor", schema_name="public")):  # no restaurant's slug
        default_storage.delete(default_storage.save("probe", ContentFile(b"probe")))
    return "a file was written and deleted"


def disk() -> str:
    if place := full_disk():
        raise OperatorError(f"{place} is on a disk that is full.")
    return f"{shutil.disk_usage(Installation.from_environment().path).free / 1e9:.1f} GB free"


def backups() -> str:
    told = Installation.from_environment().remembered() | dict(os.environ)
    if settings.DEMO:
        return "the demo takes none"
    if told.get("DATABASE_URL"):
        raise Advice("The database is your own, and so are its backups. Schedule `reunion backup`.")
    shelf = kept.Shelf()
    last = max(shelf.backups(), default=None)
    since = last or Restaurant.objects.aggregate(first=Min("created_at"))["first"]
    found = f"was taken on {last:%Y-%m-%d at %H:%M} UTC" if last else "is yet to be taken"
    if since and since < timezone.now() - OLDEST_BACKUP:
        raise OperatorError(f"The latest {found}, in {shelf}.")
    return f"the latest {found}, in {shelf}"


def stripe() -> str:
    if not gateway.is_configured():
        raise Advice("Not set up, so guests pay by transfer or cash. Set STRIPE_SECRET_KEY.")
    if not settings.STRIPE_WEBHOOK_SECRET:
        raise OperatorError("STRIPE_WEBHOOK_SECRET is not set.")
    connected = StripeAccount.objects.filter(current=True).order_by("-can_charge").first()
    if connected is None:
        raise Advice("No restaurant has connected yet. `reunion doctor --stripe` tries the key.")
    gateway.read_account(connected.account_id)
    return "the stand-in answers" if settings.STRIPE_API_BASE else "it accepts the key"


def operators() -> str:
    if not (count := User.objects.filter(is_staff=True, is_active=True).count()):
        raise Advice("Nobody can sign in to the console. Run `reunion operator add EMAIL`.")
    return f"{count} can sign in"


def origin_trial() -> str:
    tokens = dict(Domain.objects.values_list("name", "origin_trial_token"))
    tokens[settings.PLATFORM_DOMAIN] = settings.ORIGIN_TRIAL_TOKEN
    ends = {name: _expiry(name, token) for name, token in tokens.items() if token}
    if not ends:
        return "no token, so WebMCP works only in browsers that turn it on"
    name = min(ends, key=ends.__getitem__)
    if ends[name] < timezone.now() + TOKEN_NOTICE:
        raise Advice(f"The token for {name} ends on {ends[name]:%Y-%m-%d}. Renew it with Chrome.")
    return f"good until {ends[name]:%Y-%m-%d}"


def _expiry(name: str, token: str) -> datetime:
    try:
        payload = json.loads(base64.b64decode(token)[TOKEN_HEADER_BYTES:])
        return datetime.fromtimestamp(payload["expiry"], UTC)
    except (ValueError, KeyError, TypeError) as error:
        raise OperatorError(f"The token for {name} cannot be read.") from error


_START = "Start `reunion serve`, or"
# Each with its name, and how to fix it when it fails.
CHECKS: list[tuple[str, Check, str]] = [
    ("database", database, f"{_START} check DATABASE_URL."),
    ("migrations", migrations, "Run `reunion upgrade`."),
    ("Valkey", broker, f"{_START} check REDIS_URL."),
    ("workers", workers, f"{_START} `reunion serve --only worker`."),
    ("job lag", job_lag, "See that beat runs, and add workers with `--workers`."),
    ("failed jobs", failed_jobs, "See why in the console, and retry them there."),
    ("mail", mail_server, "Set EMAIL_URL, such as smtp+tls://user:password@host:587."),
    ("bounces", bounces, "Check EMAIL_URL."),
    ("uploads", uploads, "Check the data directory's owner, or the S3_ settings."),
    ("disk", disk, "Delete something, or make the disk larger."),
    ("backups", backups, "`reunion serve` takes them. See that it runs, and what its log says."),
    ("Stripe", stripe, "Check STRIPE_SECRET_KEY and STRIPE_WEBHOOK_SECRET."),
    ("operators", operators, "Run `reunion upgrade`."),
    ("origin trial", origin_trial, "Copy the whole token again from Chrome's origin trials."),
]
