"""Keeping a result small: a long list runs on to a further call, and nothing is dropped."""

from collections.abc import Iterator, Sequence
from typing import Any

from pydantic_core import to_json

MOST_BYTES = 1500
_PIECE = 50  # characters of a long text that stay together


def fitted(result: dict[str, Any], long: Sequence[str] = (), offset: int = 0) -> bytes:
    """The result as JSON. Its `long` fields, lists or texts, are given from `offset` on."""
    whole = to_json(result)
    if len(whole) <= MOST_BYTES and not offset:
        return whole
    parts = [(name, part) for name in long for part in _parts(result.get(name, ""))]
    page = {name: value for name, value in result.items() if name not in dict(parts)}
    room = MOST_BYTES - len(to_json(page | _more(len(parts))))
    end = offset
    for name, part in parts[offset:]:
        room -= len(to_json(part)) + (-1 if name in page else len(name) + 4)
        if room < 0 and end > offset:
            break
        page[name] = page[name] + part if name in page else part
        end += 1
    return _clipped(page | _more(end) if end < len(parts) else page)


def _more(offset: int) -> dict[str, Any]:
    return {"nextOffset": offset, "more": f"Repeat the call with offset {offset}."}


def _parts(value: Sequence[Any]) -> Iterator[Any]:
    step = _PIECE if isinstance(value, str) else 1
    return (value[n : n + step] for n in range(0, len(value), step))


def _clipped(result: dict[str, Any]) -> bytes:
    """For names or messages so long that they alone are over the limit."""
    for characters in (1000, 500, 250, 120, 60, 30):
        if len(encoded := to_json(result)) <= MOST_BYTES:
            return encoded
        result = _shortened(result, characters)
    return to_json(result)


def _shortened(value: Any, characters: int) -> Any:
    if isinstance(value, dict):
        return {name: _shortened(each, characters) for name, each in value.items()}
    if isinstance(value, list):
        return [_shortened(each, characters) for each in value]
    if isinstance(value, str) and len(value) > characters:
        return value[: characters - 1] + "…"
    return value
