"""`reunion operator …`."""

from django.core.exceptions import ValidationError

from cms.console import operators
from deploy.commands.upgrade import migrate_platform
from deploy.runtime.installation import OperatorError
from deploy.runtime.terminal import terminal


def add(*, email: str) -> None:
    migrate_platform()
    try:
        link = operators.invite(email)
    except ValidationError as error:
        raise OperatorError(f"{email}: {error.messages[0]}") from error
    terminal.print(f"Choose a password at this link. It works once, within three days:\n{link}")


def remove(*, email: str) -> None:
    if not operators.dismiss(email):
        raise OperatorError(f"There is no operator {email}.")
    terminal.print(f"{email} can no longer sign in.")
