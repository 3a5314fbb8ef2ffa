"""Timing work in turn with the floor, and printing the result as Markdown."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

from tests.benchmarks.meter import Cost
from tests.benchmarks.rig import FLOOR_SLOTS

ROUNDS = 3


@dataclass(eq=False)
class Work:
    name: str
    goal: int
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


def timed(rig, works, *, times=ROUNDS):
    """Each round takes every row in turn, so that the machine's moods reach them all alike."""
    needed = [each for each in floors(rig) if each.floor in {work.floor for work in works}]
    works = [work for work in works if re.search(rig.options.only, work.name)]
    rounds = {work: [] for work in needed + works}
    for warm in [False] + [True] * times:
        for work in needed + works:
            meter = rig.product if work.goal else rig.bare
            options = work.options if warm else {"seconds": 0.3} | work.options
            rounds[work] += [meter.cost(work.run, **options)][:warm]
    costs = {work: Cost.median_of(each) for work, each in rounds.items()}
    unit = {work.floor: costs[work].cpu for work in needed}
    return [Timed(work, costs[work], costs[work].cpu / unit[work.floor]) for work in needed + works]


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
