"""The benchmark's parts. Each prints its tables."""

import random
import statistics
import time
from functools import cache

from tests.benchmarks import agent, filling, phone
from tests.benchmarks.client import Client
from tests.benchmarks.families import FAMILIES
from tests.benchmarks.families import screens as family_screens
from tests.benchmarks.guests import RUSH, RUSH_AT_ONCE, RUSH_TABLES, Guests, pages_of
from tests.benchmarks.staff import books as book_figures
from tests.benchmarks.staff import screens
from tests.benchmarks.statements import figures as statement_figures
from tests.benchmarks.table import show, show_figures, show_timed, timed, verdict

CROWD = 40_000
MOST_SLOWER = 1.3
TIMED_ONBOARDINGS = 3
WARMING = 30


def agents(rig):
    eve = next(day.date for day in filling.demo_festival().days.values() if day.name_zh == "除夕")
    rows = agent.both_ways(rig.facts["restaurants"]["jixing"]["page"], eve.isoformat())
    show("One booking by an agent", ["way", "calls or clicks", "bytes read"], rows)


def guests(rig):
    at = Guests(rig, filling.demo_festival())
    rows = timed(rig, [*at.reading(), at.remote(), at.holding(), *at.takeaway(), at.booking()])
    ratio, rush = sorted((at.rush() for _ in range(3)), key=lambda each: each[0])[1]
    show_timed("Guests and agents", rows)
    name = f"rush: {RUSH} guests, {RUSH_AT_ONCE} at a time, {RUSH_TABLES} tables"
    figures = [
        (name, rush.seconds, "s", None),
        (f"that, against {RUSH} T", ratio, "×", 2.5),
        ("the 99th percentile of its guests' waits", rush.wait(99), "ms", None),
        ("memory (PSS) of the whole stack after all that", rig.megabytes(), "MB", 750),
        *phone.first_visit(at.pages[0]),
        ("the demo's start on new data", rig.starts[0], "s", 20),
        ("the demo's start on existing data", rig.starts[1], "s", 8),
    ]
    show_figures("Rush, size and start", figures)


@cache
def _long_festival():
    return filling.long_festival("large")


@cache
def _crowded():
    with filling.inside("jixing"):
        filling.add_reservations(_long_festival(), CROWD)
    return _long_festival()


def _reads_and_holds(at):
    return [*at.reading(), at.remote(), at.holding()]


def _show_growth(title, heads, before, after):
    rows = [
        [
            *[row.work.name, f"{first.ratio:.1f} {row.work.floor}", *row.cells()[2:4]],
            *[
                f"{row.ratio / first.ratio:.2f} ×",
                verdict(row.ratio / first.ratio, MOST_SLOWER, "×"),
            ],
        ]
        for first, row in zip(before, after, strict=True)
        if row.work.goal
    ]
    show(title, ["work", *heads, "goal", "growth", "goal"], rows)


def large(rig):
    at = Guests(rig, _long_festival())
    empty = timed(rig, _reads_and_holds(at))
    _crowded()
    heads = ["empty", f"{CROWD:,} reservations"]
    full = timed(rig, _reads_and_holds(at))
    _show_growth("A festival of 45 days and 40 menus", heads, empty, full)


def staff(rig):
    title = f"Staff screens, at that festival with {CROWD:,} reservations"
    show_timed(title, timed(rig, screens(rig, _crowded())))


def books(rig):
    show_figures("Books", [each for rows in (5_000, 20_000) for each in book_figures(rig, rows)])


def statements(rig):
    show_figures("Bank statements", list(statement_figures(rig)))


def families(rig):
    show_timed(f"Staff screens, with {FAMILIES:,} families", timed(rig, family_screens(rig)))


def restaurants(rig):
    slugs, seconds = [f"house-{n}" for n in range(rig.options.restaurants)], []

    def database():
        return rig.database.execute("SELECT pg_database_size(current_database())").fetchone()[0]

    def onboard(slug):
        started = time.perf_counter()
        details = ["--name", slug.title(), "--country", "MY", "--owner", f"owner@{slug}.example"]
        rig.reunion("restaurant", "add", slug, *details)
        seconds.append(time.perf_counter() - started)

    size = database()
    for slug in slugs[:-TIMED_ONBOARDINGS]:
        filling.begin_onboarding(slug)  # the two workers take them side by side
    rig.wait_for_jobs()
    for slug in slugs[-TIMED_ONBOARDINGS:]:
        onboard(slug)
    for slug in slugs:
        filling.put_on_sale(slug)
    rig.database.execute("VACUUM ANALYZE")
    size = database() - size
    catalog = filling.demo_festival(slugs[0])
    # Holds go to another, or the one would have far more to count than each of the many.
    first, second = (Guests(rig, catalog, [slug]) for slug in slugs[:2])
    one = [*first.reading(), first.remote(), second.holding()]
    for work in one:
        rig.product.cost(work.run, **work.options)
    memory, web = rig.megabytes(), rig.web.megabytes()
    unseen = pages_of(rig, catalog, slugs[2:])
    cold = rig.product.cost(lambda n: Client(unseen[n]).send(""), times=len(unseen))
    spread = _reads_and_holds(Guests(rig, catalog, slugs))
    # Until every connection has served it for every restaurant. In order, a restaurant would be
    # asked about the same few sets each time round.
    order = random.Random(1).sample(range(WARMING * len(slugs)), WARMING * len(slugs))
    for work in spread:
        options = work.options | {"times": len(order)}
        rig.product.cost(lambda n, work=work: work.run(order[n]), **options)
    # Side by side, since growth is the ratio of two noisy figures.
    rows = timed(rig, [work for pair in zip(one, spread, strict=True) for work in pair])
    before, after = ([row for row in rows if row.work in works] for works in (one, spread))
    heads = ["all at one", f"spread over {len(slugs)}"]
    _show_growth(f"{len(slugs)} restaurants", heads, before, after)
    figures = [
        ("`reunion restaurant add`, beside the others", statistics.median(seconds), "s", 15),
        ("a process's first page for a restaurant, in CPU", cold.cpu, "ms", None),
        ("database, for each restaurant", size / 1e6 / len(slugs), "MB", None),
        ("memory (PSS), with guests at one", memory, "MB", None),
        ("of that, the web processes", web, "MB", None),
        ("memory (PSS), with guests at all", rig.megabytes(), "MB", None),
        ("of that, the web processes", rig.web.megabytes(), "MB", None),
    ]
    for command in (["upgrade"], ["backup", rig.reunion.data.with_name("backup")]):
        started = time.perf_counter()
        rig.reunion(*command)
        figures.append((f"`reunion {command[0]}`", time.perf_counter() - started, "s", None))
    show_figures("What they take", figures)
