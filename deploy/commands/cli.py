"""The `reunion` command. Each subcommand is the `run` function of a module in deploy.commands."""

import argparse
import os
import signal
import sys
from importlib import import_module
from pathlib import Path
from typing import Any

from deploy.runtime.installation import Installation, OperatorError

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


def port(text: str) -> int:
    if not (text.isdecimal() and 0 < int(text) < 65536):
        raise argparse.ArgumentTypeError("a port is a number from 1 to 65535")
    return int(text)


def count(text: str) -> int:
    if not (text.isdecimal() and 0 < int(text) <= 64):
        raise argparse.ArgumentTypeError("give a number from 1 to 64")
    return int(text)


def command(
    group: Any, name: str, target: str, summary: str, *, starts: bool = False, founds: bool = False
) -> Any:
    """Add a subcommand. Unless it `starts` the services, it runs with Django and the database.

    Only one that `founds` an installation may be pointed at a directory that holds none.
    """
    parser = group.add_parser(name, help=summary, description=summary)
    parser.set_defaults(target=target, starts=starts, founds=founds)
    parser.add_argument("--data", type=Path, metavar="DIR", help="the same as REUNION_DATA")
    return parser


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="reunion", description="A platform on which restaurants sell festival banquets."
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    demo = command(commands, "demo", "demo:run", "run it all, with made-up data", starts=True)
    demo.add_argument("--port", type=port, default=8000, help="default: %(default)s")
    demo.add_argument("--no-bookings", action="store_true", help="add no sample bookings")

    serve = command(commands, "serve", "serve:run", "run the real thing", starts=True)
    serve.add_argument("--host", default="127.0.0.1", help="to listen on; default: %(default)s")
    serve.add_argument("--port", type=port, default=8000, help="default: %(default)s")
    serve.add_argument(
        "--only", action="append", choices=["web", "worker", "beat"], help="run this role alone"
    )
    serve.add_argument("--web", type=count, metavar="N", help="web processes; default: one a core")
    serve.add_argument("--workers", type=count, default=2, metavar="N", help="default: 2")

    restaurant = commands.add_parser("restaurant", help="onboard and manage restaurants")
    restaurants = restaurant.add_subparsers(required=True, metavar="ACTION")
    add = command(
        restaurants, "add", "restaurant:add", "onboard one, and invite its owner", founds=True
    )
    add.add_argument("slug", help="its address will be SLUG.<platform domain>")
    add.add_argument("--name", required=True)
    add.add_argument("--name-zh", default="", help="its name in Chinese")
    add.add_argument("--country", required=True, help="such as MY or SG; sets the currency")
    add.add_argument("--owner", required=True, metavar="EMAIL")
    owner = command(restaurants, "owner", "restaurant:appoint", "make someone an owner")
    owner.add_argument("slug")
    owner.add_argument("email")
    export = command(restaurants, "export", "restaurant:export", "write all its data as a zip")
    export.add_argument("slug")
    export.add_argument("file", type=Path)

    book = command(commands, "import", "book:run", "import a booking book, or its changes")
    book.add_argument("--festival", metavar="SLUG", help="default: the one that is not yet over")
    book.add_argument(
        "--changed", choices=["keep", "update"], default="", help="for rows changed since last time"
    )
    statement = command(commands, "statement", "statement:run", "match a bank statement's deposits")
    for reader in (book, statement):
        reader.add_argument("slug", help="the restaurant's")
        reader.add_argument("file", type=Path, help="CSV or Excel")
        reader.add_argument(
            "--map",
            action="append",
            default=[],
            dest="maps",
            metavar="WORDS=MEANING",
            help='what a heading or a value means, such as "Set A=8a"; may be repeated',
        )
        reader.add_argument("--encoding", default="", metavar="NAME", help="a CSV's, such as gbk")
        reader.add_argument("--dry-run", action="store_true", help="check it, and change nothing")
        reader.add_argument(
            "--json", action="store_true", dest="as_json", help="print the result as JSON"
        )

    operator = commands.add_parser("operator", help="say who may use the console")
    operators = operator.add_subparsers(required=True, metavar="ACTION")
    invite = command(operators, "add", "operator:add", "add one, or reset a sign-in", founds=True)
    invite.add_argument("email")
    command(operators, "remove", "operator:remove", "stop one signing in").add_argument("email")

    command(commands, "upgrade", "upgrade:run", "migrate every schema", founds=True)
    backup = command(commands, "backup", "backup:back_up", "save data and uploads in one file")
    backup.add_argument("file", type=Path)
    command(commands, "backups", "backup:list_kept", "list those that `serve` took", founds=True)
    restore = command(commands, "restore", "backup:restore", "put a backup back", founds=True)
    restore.add_argument("file", type=Path, help="or a name from `reunion backups`")
    restore.add_argument("--replace", action="store_true", help="lose the data that is here")
    doctor = command(commands, "doctor", "doctor:run", "check the installation")
    doctor.add_argument("--stripe", action="store_true", help="also try Stripe, with a test key")
    return parser


def main() -> None:
    options = vars(build_parser().parse_args())
    target, starts, founds, data = map(options.pop, ["target", "starts", "founds", "data"])
    if data:
        os.environ["REUNION_DATA"] = str(data)
    elif target == "demo:run":
        os.environ.setdefault("REUNION_DATA", ".data/demo")
    for number in STOP_SIGNALS:
        signal.signal(number, _stop)
    try:
        Installation.from_environment().require_own()
        if starts:
            _load(target)(**options)
        else:
            from deploy.commands.attach import attached

            with attached(Installation.from_environment(), founding=founds):
                _load(target)(**options)
    except (OperatorError, OSError) as problem:
        sys.exit(f"reunion: {problem}")
    except KeyboardInterrupt:
        sys.exit(0 if starts else "reunion: interrupted.")


def _load(target: str) -> Any:
    module, function = target.split(":")
    return getattr(import_module(f"deploy.commands.{module}"), function)


def _stop(*_: object) -> None:
    """Unwind, and let no second signal cut the clearing up short."""
    for number in STOP_SIGNALS:
        signal.signal(number, signal.SIG_IGN)
    raise KeyboardInterrupt
