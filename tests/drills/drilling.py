"""One rush for each fault, then the checks, as a table. Then each bad day's figures."""

import argparse
import json
import shutil
import signal
import sys
import tempfile
import time
from pathlib import Path

import environ
from django.db import OperationalError, connection
from rich import box
from rich.table import Table

from deploy.runtime.services.processes import free_port
from deploy.runtime.terminal import terminal
from festivals.models import Slot
from tenants.context import entered
from tenants.directory import REREAD_SECONDS
from tenants.models import Restaurant
from tests.drills import bad_day, inviting, waiting
from tests.drills.checks import CHECKS, Evidence, findings
from tests.drills.faults import FAULTS, Demo
from tests.drills.rush import CODE, Rush
from tests.fixtures.commands import Reunion, resolving_localhost_names
from tests.fixtures.large import add_takeaway, large_festival
from tests.fixtures.live import call, eventually
from tests.fixtures.offers import offer
from tests.fixtures.template import copy_template

BAD_DAYS = bad_day.BAD_DAYS | inviting.BAD_DAYS | waiting.BAD_DAYS
TABLES_A_SLOT = 5
RUSH_SECONDS, RECOVERY_SECONDS = 3, 180
COLUMNS = ["fault", "for", "booked", "meanwhile", "sold out", "retries", "all well in", *CHECKS]


def main():
    parser = argparse.ArgumentParser(prog="deploy/test --drills")
    parser.add_argument("words", nargs="*", help="run only the drills whose name has one of these")
    words = parser.parse_args().words or [""]
    names = [*(each.name for each in FAULTS), *BAD_DAYS]
    chosen = {word: [name for name in names if word.lower() in name.lower()] for word in words}
    if unknown := [word for word, found in chosen.items() if not found]:
        parser.error(f"no drill is named “{unknown[0]}”. They are: {', '.join(names)}")
    wanted = {name for found in chosen.values() for name in found}
    faults = [each for each in FAULTS if each.name in wanted]

    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that nothing is left stalled
    reunion = Reunion(Path(tempfile.mkdtemp(prefix="reunion-drills-"), "demo"))
    terminal.print(f"Starting a demo in {reunion.data}")
    copy_template(reunion.data)
    with (
        reunion.running("demo", "--port", free_port(), "--no-bookings", until="is ready") as demo,
        resolving_localhost_names(),
    ):
        facts = json.loads((reunion.data / "demo.json").read_text())
        database = environ.Env.db_url_config(facts["database"])
        connection.settings_dict.update(database, ENGINE=connection.settings_dict["ENGINE"])
        passed = not faults or _drill(Demo(demo.pid), facts, faults)
        # Afterwards, since those checks account for every booking and payment.
        for name in filter(wanted.__contains__, BAD_DAYS):
            passed &= _bad_day(name, Demo(demo.pid), facts)
    if not passed:
        sys.exit(f"The logs are in {reunion.data / 'logs'}.")
    shutil.rmtree(reunion.data.parent)


def _drill(demo, facts, faults):
    """True if all went well. It stops at a failure, which later checks would only find again."""
    table, wrong = Table(*COLUMNS, box=box.MARKDOWN), {}
    with entered(Restaurant.objects.get(slug="jixing")):
        rush = _rush(facts)
        for fault in faults:
            terminal.print(f"Drill: {fault.name}")
            row, wrong = _one(fault, demo, rush, facts)
            table.add_row(*map(str, row), *("FAIL" if name in wrong else "ok" for name in CHECKS))
            if wrong:
                break
    terminal.width = 160
    terminal.print(table)
    for name, sentences in wrong.items():
        terminal.print(f"FAIL {name} ({len(sentences)}):", *sentences[:5], sep="\n  ")
    return not wrong


def _bad_day(name, demo, facts):
    """True if every figure is within its goal."""
    terminal.print(f"Drill: {name}")
    table, passed = Table("what", "measured", "at most", "", box=box.MARKDOWN), True
    for what, value, unit, most in BAD_DAYS[name](demo, facts):
        goal, verdict = ("", "") if most is None else (f"{most} {unit}", "ok")
        if most is not None and value > most:
            verdict, passed = "FAIL", False
        table.add_row(what, f"{round(value, 2):g} {unit}", goal, verdict)
    terminal.print(table)
    return passed


def _rush(facts):
    catalog = large_festival(days=120, menus=4, tables=TABLES_A_SLOT)
    offer("Early bird", value=5), offer("Drill", code=CODE, most_uses=10)
    places = Slot.objects.filter(seating__festival=catalog.festival).values_list(
        "day_sitting__day__date", "day_sitting__sitting__key", "seating__key"
    )
    order = {"setId": "set-2", "partySize": 10}
    wishes = [
        order | {"date": date.isoformat(), "sitting": sitting, "seatingType": seating}
        for date, sitting, seating in places
    ]
    add_takeaway(catalog.festival, per_day=TABLES_A_SLOT)
    basket = {"window": "11:00", "items": [{"id": "poon-choi", "quantity": 1}]}
    baskets = [basket | {"date": date.isoformat()} for date in list(catalog.days)[3:]]
    page = facts["restaurants"]["jixing"]["admin"].replace("admin", catalog.festival.slug)
    time.sleep(REREAD_SECONDS)  # until every web process knows of the festival
    return Rush(page, wishes, baskets)


def _one(fault, demo, rush, facts):
    earlier = len(rush.guests)
    with rush.going():
        time.sleep(RUSH_SECONDS)
        began, ended = fault.strike(demo)
        # It is over once a guest who arrives afterwards gets a table.
        eventually(lambda: _booked(rush.guests, ended, time.monotonic()), RECOVERY_SECONDS)
        time.sleep(RUSH_SECONDS)
    while (wrong := _findings(rush, facts)) and time.monotonic() < ended + RECOVERY_SECONDS:
        time.sleep(1)
    guests = rush.guests[earlier:]
    # Guests who were under way when it struck prove nothing.
    meanwhile = _booked(guests, began + 1, ended)
    if fault.guests_can_book and not meanwhile:
        wrong["bookings"] = ["nobody could book meanwhile", *wrong.get("bookings", [])]
    row = [fault.name, f"{fault.seconds} s", sum(bool(each.reference) for each in guests)]
    row += [meanwhile, sum(each.sold_out for each in guests), sum(each.retries for each in guests)]
    return [*row, f"{time.monotonic() - ended:.0f} s"], wrong


def _booked(guests, start, end):
    return sum(start < guest.began and guest.booked < end for guest in guests)


def _findings(rush, facts):
    try:
        listed = json.loads(call(f"{facts['mail']}api/v1/messages?limit=1000000"))["messages"]
        mails = [(each["To"][0]["Address"], each["Subject"], each["MessageID"]) for each in listed]
        payments = json.loads(call(f"{facts['stripe']}control/books"))["payments"]
        return findings(Evidence(rush.guests, payments, mails))
    except (OSError, OperationalError) as error:
        connection.close()
        return {name: [f"could not be checked: {error}"] for name in CHECKS}
