"""Read a request's parameters by the SDK's own types, which the SDK never checks at run time."""

import re
import sys
from functools import cache
from types import SimpleNamespace, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints
from urllib.parse import parse_qsl

from stripe import RequestOptions
from typing_extensions import is_typeddict

from deploy.standin.errors import ApiError


def nest_form(text: str) -> dict[str, Any]:
    """Turn `a[0][b]=c` into `{"a": {"0": {"b": "c"}}}`."""
    tree: dict[str, Any] = {}
    for name, value in parse_qsl(text, keep_blank_values=True):
        *path, leaf = re.findall(r"[^\[\]]+", name) or [name]
        branch = tree
        for step in path:
            branch = branch.setdefault(step, {})
            if not isinstance(branch, dict):
                raise ApiError(f"Invalid parameter: {name}")
        branch[leaf] = value
    return tree


def checked(value: Any, shape: Any, name: str = "") -> Any:
    """Give `value` the type `shape`, or refuse it. Forms spell every value as text."""
    origin, arguments = get_origin(shape), get_args(shape)
    if origin in (Union, UnionType):
        return _first_that_fits(value, arguments, name)
    if is_typeddict(shape) and isinstance(value, dict):
        return _checked_fields(value, shape, name)
    if origin is list and isinstance(value, list | dict):
        items = value.values() if isinstance(value, dict) else value
        return [checked(item, arguments[0], f"{name}[{n}]") for n, item in enumerate(items)]
    if origin is dict and isinstance(value, dict):
        return {key: checked(item, arguments[1], f"{name}[{key}]") for key, item in value.items()}
    if type(value) is shape or (origin is Literal and value in arguments):
        return value
    if shape is int and isinstance(value, str) and re.fullmatch(r"-?[0-9]{1,18}", value):
        return int(value)
    if shape is bool and value in ("true", "false"):
        return value == "true"
    raise ApiError(f"Invalid value for {name or 'the request'}", code="parameter_invalid")


def _first_that_fits(value: Any, shapes: tuple[Any, ...], name: str) -> Any:
    for shape in shapes[:-1]:
        try:
            return checked(value, shape, name)
        except ApiError:
            continue
    return checked(value, shapes[-1], name)


def _checked_fields(value: dict[str, Any], shape: Any, name: str) -> dict[str, Any]:
    def path(key: str) -> str:
        return f"{name}[{key}]" if name else key

    fields, required = _fields(shape)
    if unknown := value.keys() - fields.keys():
        raise ApiError(
            f"Received unknown parameter: {path(min(unknown))}", code="parameter_unknown"
        )
    if absent := required - value.keys():
        raise ApiError(f"Missing required param: {path(min(absent))}", code="parameter_missing")
    return {key: checked(item, fields[key], path(key)) for key, item in value.items()}


@cache
def _fields(shape: Any) -> tuple[dict[str, Any], frozenset[str]]:
    # The SDK's v1 types inherit its request options, which travel as headers.
    own = dict(shape.__annotations__)
    if "stripe_account" in own:
        own = {key: hint for key, hint in own.items() if key not in RequestOptions.__annotations__}
    hints = get_type_hints(
        SimpleNamespace(__annotations__=own), vars(sys.modules[shape.__module__])
    )
    return hints, shape.__required_keys__
