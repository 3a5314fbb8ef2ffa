"""One JSON line for each event, with its restaurant and request, and nothing about a guest."""

import json
import logging
import re
import traceback
from contextvars import ContextVar
from datetime import UTC, datetime

from django.conf import settings
from django.db import OperationalError, connection

request_id: ContextVar[str | None] = ContextVar("request_id", default=None)

PRIVATE = re.compile(
    r"""
      [^\s"'<(]+@[^\s"'>)]+                     # email addresses, and URLs with a password
    | (?=[\w-]*[A-Z0-9])[\w-]{20,}              # tokens
    | \b[A-Z0-9]+-[A-Z0-9]+-[A-Z0-9]{5}\b       # references
    | \+?\d[\d -]{6,}\d                         # phones
    """,
    re.VERBOSE | re.ASCII,
)
# What other exceptions say may quote a row or a form, and no pattern can find a name in that.
SAFE_TO_QUOTE = (OSError, OperationalError, ImportError)


def route_of(request: object) -> str:
    """The pattern that the URL matched. The URL itself may hold a guest's token."""
    return getattr(getattr(request, "resolver_match", None), "route", "(no route)")


def scrub(text: str) -> str:
    return PRIVATE.sub("[hidden]", text[:2000])


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        about_request = getattr(record, "request", None)
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname,
            "logger": record.name,
            "restaurant": getattr(getattr(connection, "tenant", None), "slug", None),
            "request": request_id.get(),
            "message": f"Failed: {route_of(about_request)}"
            if about_request
            else scrub(record.getMessage()),
            **getattr(record, "facts", {}),
        }
        error = record.exc_info[1] if record.exc_info else None
        if error and settings.DEMO:  # its guests are made up, and its reader is a developer
            return f"{json.dumps(line)}\n{''.join(traceback.format_exception(error))}"
        if error:
            line["error"] = type(error).__name__
            if isinstance(error, SAFE_TO_QUOTE):
                line["error"] += f": {scrub(str(error))}"
            frames = traceback.extract_tb(error.__traceback__)
            line["trace"] = [f"{at.filename}:{at.lineno} in {at.name}" for at in frames]
        return json.dumps(line, ensure_ascii=False)
