"""`deploy/test --benchmark`: prints the tables of docs/performance.md."""

import argparse
import tempfile
from pathlib import Path

from tests.benchmarks.rig import rig_on
from tests.fixtures.commands import Reunion

PARTS = ["agents", "guests", "large", "staff", "books", "statements", "families", "restaurants"]


def main():
    parser = argparse.ArgumentParser(prog="deploy/test --benchmark", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(PARTS)}")
    parser.add_argument("--only", default="", metavar="REGEX", help="time only such rows")
    parser.add_argument("--restaurants", type=int, default=100, metavar="N", help="default: 100")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"there is no part called {unknown.pop()}")
    with (
        tempfile.TemporaryDirectory(prefix="reunion-benchmark-") as scratch,
        rig_on(Reunion(Path(scratch, "data")), options) as rig,
    ):
        from tests.benchmarks import parts  # its models need the Django that the rig sets up

        for name in PARTS:
            if name in (options.parts or PARTS[:-1]):
                getattr(parts, name)(rig)


main()
