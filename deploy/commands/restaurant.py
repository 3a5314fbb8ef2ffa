"""`reunion restaurant …`."""

import time
from pathlib import Path

from django.core.exceptions import ValidationError

from cms.console import owners
from cms.privacy.export import write_everything
from cms.staff.mail import password_link
from cms.staff.members import members
from deploy.commands.upgrade import migrate_platform
from deploy.runtime.installation import OperatorError
from deploy.runtime.terminal import stage, terminal
from tenants import onboarding
from tenants.context import entered
from tenants.jobs import running
from tenants.models import Job, Restaurant

OPTIONS = {"slug": "SLUG", "name_zh": "--name-zh", "owner_email": "--owner"}


def add(*, slug: str, name: str, name_zh: str, country: str, owner: str) -> None:
    migrate_platform()
    try:
        restaurant = onboarding.register(
            slug=slug, name=name, name_zh=name_zh, country=country, owner_email=owner
        )
    except ValidationError as error:
        faults = error.message_dict.items()
        raise OperatorError(
            " ".join(f"{OPTIONS.get(field, f'--{field}')}: {why[0]}" for field, why in faults)
        ) from error
    with stage(f"Setting up {restaurant.name}"):
        setting_up = onboarding.begin(restaurant)
        # Whichever comes first does it: this process, or a worker.
        while setting_up.state == Job.State.PENDING and not setting_up.error:
            if not running.run_due(restaurant):
                time.sleep(0.2)
            setting_up.refresh_from_db()
    if setting_up.error:
        raise OperatorError(f"{setting_up.error}\nPut that right, then run this command again.")
    running.run_due(restaurant)
    terminal.print(f"{restaurant.name} is at {restaurant.url('/admin/')}")
    if unsent := restaurant.jobs.exclude(error="").first():
        terminal.print(f"The invitation is not sent yet, and will be tried again: {unsent.error}")
        with entered(restaurant):
            terminal.print(f"Or give the owner this link: {password_link(members().get())}")
    else:
        terminal.print(f"Its owner is invited at {restaurant.owner_email}.")


def _named(slug: str) -> Restaurant:
    restaurant = Restaurant.objects.filter(slug=slug, ready=True).first()
    if restaurant is None:
        raise OperatorError(f"There is no restaurant “{slug}”.")
    return restaurant


def appoint(*, slug: str, email: str) -> None:
    restaurant = _named(slug)
    try:
        owners.appoint(restaurant, email)
    except ValidationError as error:
        raise OperatorError(f"EMAIL: {error.messages[0]}") from error
    terminal.print(f"A password link is on its way to {email}.")
    terminal.print(f"The owners of {restaurant.name}: {', '.join(owners.emails_of(restaurant))}.")


def export(*, slug: str, file: Path) -> None:
    restaurant = _named(slug)
    file.touch(0o600)
    with stage(f"Exporting {restaurant.name}"), entered(restaurant), file.open("wb") as archive:
        write_everything(archive)
    terminal.print(f"Wrote {file}. It holds guests' details: keep it private.")
