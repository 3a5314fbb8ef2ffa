"""Brings the Chinese catalogue of the staff screens up to date with the source, without gettext.

Run it as `python -m deploy.translations`.
"""

import re
import sys
from collections import Counter
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path

from babel.messages import Catalog, Message
from babel.messages.extract import DEFAULT_KEYWORDS, extract
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po
from django.utils.translation.template import templatize

ROOT = Path(__file__).parents[1]
PO = ROOT / "cms/locale/zh_Hans/LC_MESSAGES/django.po"
MO = PO.with_suffix(".mo")

_PACKAGES = ("booking", "cms", "festivals")
_CALLS = DEFAULT_KEYWORDS | {
    f"{name}_lazy": DEFAULT_KEYWORDS[name] for name in ("gettext", "ngettext", "pgettext")
}
_PLACEHOLDER = re.compile(r"%\(\w+\)[\d.]*[a-z]|%[sd]|%|\{\w*\}|</?\w+")


def _sources() -> Iterator[str]:
    for path in sorted(path for name in _PACKAGES for path in (ROOT / name).rglob("*.*")):
        if path.suffix == ".py" and "migrations" not in path.parts:
            yield path.read_text("utf-8")
        elif path.suffix in (".html", ".txt") and "templates" in path.parts:
            # What is left of a template's indentation would not pass for Python's.
            yield re.sub(r"(?m)^\s+", "", templatize(path.read_text("utf-8")))


def refreshed() -> Catalog:
    """Every string that the source marks, with the Chinese that the catalogue has for it."""
    known = read_po(BytesIO(PO.read_bytes()))
    catalog = Catalog(fuzzy=False, header_comment=known.header_comment)
    catalog.mime_headers = known.mime_headers
    for source in _sources():
        for _, english, _, context in extract("python", BytesIO(source.encode()), _CALLS):
            old = known.get(english, context)
            chinese = _chinese(old) if old else ""
            plural = not isinstance(english, str)
            catalog.add(english, (chinese,) if plural else chinese, context=context)
    for message in catalog:
        message.flags.clear()  # Babel takes "50% of" for a format, so faults() checks instead
    return catalog


def _chinese(message: Message) -> str:
    return message.string if isinstance(message.string, str) else "".join(message.string or ())


def faults(catalog: Catalog) -> list[str]:
    found = []
    for message in (message for message in catalog if message.id):
        english = message.id if isinstance(message.id, str) else message.id[-1]
        chinese = _chinese(message)
        if not chinese:
            found.append(f"No Chinese for: {english}")
        elif Counter(_PLACEHOLDER.findall(english)) != Counter(_PLACEHOLDER.findall(chinese)):
            found.append(f"Placeholders differ in: {english}")
    return found


def files(catalog: Catalog) -> dict[Path, bytes]:
    po, mo = BytesIO(), BytesIO()
    write_po(po, catalog, width=0, no_location=True, sort_output=True)
    write_mo(mo, catalog)
    return {PO: po.getvalue().rstrip() + b"\n", MO: mo.getvalue()}


if __name__ == "__main__":
    current = refreshed()
    for file, content in files(current).items():
        file.write_bytes(content)
    sys.exit("\n".join(faults(current)) or None)
