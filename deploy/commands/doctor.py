"""`reunion doctor`."""

from rich.text import Text

from deploy.commands import checkups, stripe_trial
from deploy.runtime.installation import OperatorError
from deploy.runtime.terminal import terminal

STYLES = {"ok": "green", "note": "yellow", "FAIL": "bold red"}


def run(*, stripe: bool) -> None:
    failed = []
    for name, check, fix in checkups.CHECKS + (stripe_trial.CHECKS if stripe else []):
        try:
            _say("ok", name, check())
        except checkups.Advice as advice:
            _say("note", name, str(advice))
        except Exception as error:  # whatever a service's client raises is the finding
            _say("FAIL", name, str(error).strip().partition("\n")[0] or type(error).__name__)
            terminal.print(f"{'':22}{fix}")
            failed.append(name)
            if check in (checkups.database, checkups.migrations):
                break  # most of the others read the database
    if failed:
        raise OperatorError(f"Needs attention: {', '.join(failed)}.")


def _say(verdict: str, name: str, finding: str) -> None:
    terminal.print(Text.assemble((f"{verdict:<6}", STYLES[verdict]), f"{name:<16}{finding}"))
