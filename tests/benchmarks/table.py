"""Timing work in turn with the floor, and printing the result as Markdown."""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field

from tests.benchmarks.meter import Cost, middle
from tests.benchmarks.rig import FLOOR_SLOTS

ROUNDS, FLOOR_SECONDS = 11, 0.2


@dataclass(eq=False)
class Work:
    name: str
    goal: float
    floor: str
    run: Callable[[int], object]
    options: dict = field(default_factory=dict)  # for `Meter.cost`


@dataclass
class Timed:
    work: Work
    cost: Cost
    ratio: float

    def cells(self):
        work, ratio = self.work, f"{self.ratio:.1f} {self.work.floor}"
        goal = verdict(self.ratio, work.goal, work.floor) if work.goal else ""
        waits = [f"{self.cost.wait(percent):.1f}" for percent in (50, 99)]
        return [work.name, f"{self.cost.cpu:.2f}", ratio, goal, *waits]


def floors(rig):
    def at(path):
        return lambda n: rig.floor.send(f"{path}/{n * 7 % FLOOR_SLOTS + 1}")

    return [
        Work("floor: 20 kB from memory", 0, "P", lambda n: rig.floor.send("page")),
        Work("floor: one query", 0, "Q", at("query")),
        Work("floor: one transaction", 0, "T", at("sell")),
    ]


def timed(rig, works):
    """The machine's speed wanders, so each turn of a row is set against a turn of its floor."""
    units = {each.floor: each for each in floors(rig)}
    works = [work for work in works if re.search(rig.options.only, work.name)]
    for work in works:
        rig.bare.cost(units[work.floor].run, seconds=0.1)
        rig.product.cost(work.run, **work.options)
    costs, ratios = defaultdict(list), defaultdict(list)
    for work in works * ROUNDS:
        floor = rig.bare.cost(units[work.floor].run, seconds=FLOOR_SECONDS)
        cost = rig.product.cost(work.run, **work.options)
        costs[units[work.floor]].append(floor)
        costs[work].append(cost)
        ratios[work].append(cost.cpu / floor.cpu)
    return [
        Timed(work, Cost.middle_of(costs[work]), middle(ratios[work] or [1]))
        for work in [*units.values(), *works]
        if work in costs
    ]


def verdict(figure, goal, unit=""):
    return f"{goal:,} {unit}".strip() + ("" if figure <= goal else " **missed**")


def show(title, heads, rows):
    print(f"\n### {title}\n")
    for row in [heads, ["---"] * len(heads), *rows]:
        print("| " + " | ".join(map(str, row)) + " |", flush=True)


def show_timed(title, rows):
    heads = ["work", "CPU ms", "× floor", "goal", "p50 ms", "p99 ms"]
    show(title, heads, [row.cells() for row in rows])


def show_figures(title, figures):
    """Each figure is its name, its value, its unit and its goal, if it has one."""
    rows = [
        [
            name,
            f"{round(value, 1 if value < 100 else None):,g} {unit}".strip(),
            verdict(value, goal, unit) if goal else "",
        ]
        for name, value, unit, goal in figures
    ]
    show(title, ["what", "measured", "goal"], rows)
