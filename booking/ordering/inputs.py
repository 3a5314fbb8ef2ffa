"""Reading what guests, agents and staff send: strictly from JSON, kindly from forms."""

import datetime as dt
import re
from collections.abc import Callable, Mapping
from typing import Annotated, Any, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    model_validator,
)
from pydantic.alias_generators import to_camel
from pydantic_core import ErrorDetails, PydanticCustomError

from festivals.refusals import Code, Refusal
from festivals.text import Text
from festivals.typed import plain, read_email, read_sum
from tenants.context import current_restaurant

_UNSTORABLE = re.compile("[\x00-\x08\x0e-\x1f\x7f\ud800-\udfff\ufffe\uffff]")
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d", re.ASCII)


def _paragraphs(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    if _UNSTORABLE.search(value):
        raise PydanticCustomError("string_unicode", "")
    return "\n".join(value.splitlines()).strip()


def _line(value: Any) -> Any:
    return " ".join(_paragraphs(value).split()) if isinstance(value, str) else value


def _plain(value: Any) -> Any:
    return plain(_line(value)) if isinstance(value, str) else value


def _whole(value: Any) -> Any:
    # JSON has one kind of number, so 10.0 is ten.
    return int(value) if isinstance(value, float) and value.is_integer() else _plain(value)


def _date(value: Any) -> dt.date:
    if type(value) is dt.date:
        return value
    if isinstance(value, str) and _ISO_DATE.fullmatch(value):
        try:
            return dt.date.fromisoformat(value)
        except ValueError:
            pass
    raise PydanticCustomError("date_type", "")


def _read[Value](reader: Callable[[str], Value], typed: str) -> Value:
    try:
        return reader(typed)
    except Refusal as refusal:
        raise PydanticCustomError("refused", "", {"why": refusal.message}) from None


def _email(value: str) -> str:
    return _read(read_email, value)


def typed_sum(value: Any) -> Any:
    """For a field that takes money as people type it, in the restaurant's currency."""
    if not isinstance(value, str):
        return value
    currency = current_restaurant().currency
    return _read(lambda text: read_sum(text, currency, signed=True, alone=True), value)


Key = Annotated[str, Field(min_length=1, max_length=40), BeforeValidator(_plain)]
KeyOrNone = Annotated[str, Field(max_length=40), BeforeValidator(_plain)]  # empty for none
Name = Annotated[str, Field(min_length=1, max_length=120), BeforeValidator(_line)]
Line = Annotated[str, Field(max_length=300), BeforeValidator(_line)]
Notes = Annotated[str, Field(max_length=1000), BeforeValidator(_paragraphs)]
Email = Annotated[str, Field(max_length=254), BeforeValidator(_plain), AfterValidator(_email)]
Date = Annotated[dt.date, BeforeValidator(_date)]
Offset = Annotated[int, Field(ge=0, le=100_000), BeforeValidator(_whole)]
Count = Annotated[int, Field(ge=1), BeforeValidator(_whole)]
Some = Annotated[int, Field(ge=0), BeforeValidator(_whole)]
Few = Annotated[int, Field(ge=0, le=100), BeforeValidator(_whole)]
Sum = Annotated[float, Field(gt=0, le=1e9, allow_inf_nan=False), BeforeValidator(_plain)]


class Input(BaseModel):
    model_config = ConfigDict(
        strict=True, extra="forbid", frozen=True, alias_generator=to_camel, validate_by_name=True
    )

    @model_validator(mode="before")
    @classmethod
    def _null_is_left_out(cls, data: Any) -> Any:
        if not isinstance(data, dict) or None not in data.values():
            return data
        known = {field.alias for field in cls.model_fields.values()}
        return {key: value for key, value in data.items() if value is not None or key not in known}


Model = TypeVar("Model", bound=Input)


def parse[Model: Input](model: type[Model], data: object, *, strict: bool = True) -> Model:
    """Decoded JSON as the model, or INVALID_INPUT naming the field."""
    try:
        return model.model_validate(data, strict=strict, by_name=False)
    except ValidationError as invalid:
        first, *others = [_refusal(error) for error in invalid.errors()[:20]]
        first.others = others
        raise first from None


def parse_form[Model: Input](model: type[Model], values: Mapping[str, object]) -> Model:
    """A form's values, under the tools' names. Text may spell a number; blank is left out."""
    given = {key: v for key, v in values.items() if not isinstance(v, str) or v.strip()}
    return parse(model, given, strict=False)


def invalid(field: str, en: str, zh: str, **values: object) -> Refusal:
    return Refusal(Code.INVALID_INPUT, Text(en, zh).fill(**values), field=field)


_WHOLE = Text("Give a whole number.", "请填写整数。")
_NUMBER = Text("Give a number.", "请填写数字。")
_YES_NO = Text("Give true or false.", "请选择是或否。")
_NEEDED = Text("This is needed.", "此项必填。")
_WRONG = Text("This is not valid.", "此项不正确。")
_MESSAGES = {
    "missing": _NEEDED,
    "string_too_short": _NEEDED,
    "too_short": _NEEDED,
    "extra_forbidden": Text("There is no such field.", "没有此项。"),
    "int_type": _WHOLE,
    "int_parsing": _WHOLE,
    "int_from_float": _WHOLE,
    "float_type": _NUMBER,
    "float_parsing": _NUMBER,
    "finite_number": _NUMBER,
    "decimal_parsing": _NUMBER,
    "decimal_max_places": Text("Give a sum in whole cents.", "最多两位小数。"),
    "bool_type": _YES_NO,
    "bool_parsing": _YES_NO,
    "string_type": Text("Give text.", "请填写文字。"),
    "list_type": Text("Give a list.", "请提供列表。"),
    "model_type": Text("Give a JSON object.", "请提供 JSON 对象。"),
    "string_unicode": Text("This has a character that cannot be stored.", "含有无法保存的字符。"),
    "string_too_long": Text("Use at most {max_length} characters.", "最多{max_length}个字。"),
    "too_long": Text("Give at most {max_length}.", "最多{max_length}项。"),
    "greater_than": Text("Give more than {gt:g}.", "须大于{gt:g}。"),
    "greater_than_equal": Text("Give {ge} or more.", "不能少于{ge}。"),
    "less_than_equal": Text("Give at most {le:,.0f}.", "不能多于{le:,.0f}。"),
    "literal_error": Text("Give {expected}.", "请选择所列的一项。"),
    "date_type": Text("Give a date as YYYY-MM-DD.", "请按 YYYY-MM-DD 填写日期。"),
}


def _refusal(error: ErrorDetails) -> Refusal:
    # An unknown property's name is the sender's own text, of any length and any characters.
    path = [_UNSTORABLE.sub("?", str(part)[:40]) for part in error["loc"]]
    context = error.get("ctx", {})
    message = context.get("why") or _MESSAGES.get(error["type"], _WRONG).fill(**context)
    details = {"path": ".".join(path)} if len(path) > 1 else None
    return Refusal(Code.INVALID_INPUT, message, field=path[0] if path else "", details=details)
