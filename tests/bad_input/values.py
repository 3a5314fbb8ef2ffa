"""Bad values, and a seeded choice of them.

With BAD_INPUT_DEPTH=N, each field is tried alone with N of them. BAD_INPUT_SEED chooses others.
"""

import json
import os
import re
from random import Random

DEPTH = int(os.environ.get("BAD_INPUT_DEPTH", "0"))
SEED = os.environ.get("BAD_INPUT_SEED", "")

TEXT = ["a\0b", "x" * 5000, "", "-1", "9" * 30, "²", "１٢", "a\r\nBcc: b@example.com", "%s{0}{x}"]
TEXT += [
    "\u202e\u200b\ufeff",
    "İßﬃ㎒" * 20,
    "🧧" * 121,
    "[" * 5000,
    "../<i>'\"\\",
    "\ufffe\x1b\x85",
]
NUMBERS = ["0", "-1", "1.5", "32768", str(2**31), str(2**63), "9" * 5000, "1e999999999", "²"]
NUMBERS += ["NaN", "sNaN", "Infinity", "99999999999.99", "1e-30"]
DATES = ["0001-01-01", "9999-12-31", "2027-02-30", "1900-01-01", "2027-W01-1", "99999-01-01"]
DATES += ["0001-01-01T00:00", "9999-12-31T23:59", "24:00", "00:00", "23:59:59.999999+14:00"]
JSON = [
    None,
    True,
    0,
    -1,
    1.5,
    2**31,
    2**63,
    10**400,
    1e308,
    float("nan"),
    float("inf"),
    "",
    [],
    {},
]
JSON += ["", "a\0b", "\ud800", "x" * 5000, "²", "0001-01-01", "9999-12-31", "%s{0}", "İßﬃ㎒" * 10]
JSON += [[None], [[]], ["\udfff"], [0] * 5000, {"\ud800\0": 1}, json.loads("[" * 400 + "]" * 400)]


def some(values, *about, times=1):
    """The same ones in every run, and others for another field."""
    values = list(values)
    return Random(repr((SEED, about))).sample(values, min((DEPTH or 1) * times, len(values)))


def spoilt(document):
    """Each copy of a JSON document that has one bad value, or one unknown property."""
    yield from JSON
    if isinstance(document, dict):
        yield from (document | {name: 1} for name in ("unknown", "\ud800\0", "x" * 5000))
        for name, value in document.items():
            yield {key: kept for key, kept in document.items() if key != name}
            yield from (document | {name: bad} for bad in spoilt(value))
    elif isinstance(document, list) and document:
        yield from ([bad, *document[1:]] for bad in spoilt(document[0]))


def for_form(fields, *about):
    """Changes to make to a form: all fields at once, then some of them or each alone."""
    bad = {name: for_field(name, usual, *about) for name, usual in fields.items()}
    alone = [{name: value} for name in bad for value in bad[name]]
    together = [{name: bad[name][-1] for name in bad}] if len(bad) > 1 else []
    return together + (alone if DEPTH else some(alone, about))


def for_field(name, usual, *about):
    """Bad text for a form's field. That of its own kind gets furthest, so it comes first."""
    kind = NUMBERS
    if re.match(r"[\[{]", usual):
        kind = map(json.dumps, spoilt(json.loads(usual)))
    elif re.match(r"\d{4}-\d\d|\d\d:\d\d", usual) or re.search("date|day|_at$|from|^to$", name):
        kind = DATES
    elif not re.match(r"\d", usual):
        kind = TEXT
    return list(dict.fromkeys(some(kind, name, about) + some(TEXT, name, about)[1:]))
