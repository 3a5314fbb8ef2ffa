"""Where a PayNow transfer goes."""

import re

from festivals.refusals import Code, Refusal
from festivals.text import Text
from festivals.typed.marks import plain

# A business, a company, or another body. A bank may add a suffix for each of its accounts.
_UEN = re.compile(r"(?:\d{8,9}|[RST]\d\d[A-Z]{2}\d{4})[A-Z][A-Z\d]{0,4}", re.ASCII)
_MOBILE = re.compile(r"(?:\+?65)?([89]\d{7})", re.ASCII)
_NEITHER = Text(
    "Give a UEN such as 201912345K, or a Singapore mobile number.",
    "请填写 UEN（例如 201912345K）或新加坡手机号码。",
)


def read_paynow_id(typed: str) -> str:
    text = re.sub(r"^UEN:?|[ ()-]", "", plain(typed).upper())
    if mobile := _MOBILE.fullmatch(text):
        return f"+65{mobile[1]}"
    if text and not _UEN.fullmatch(text):
        raise Refusal(Code.INVALID_INPUT, _NEITHER)
    return text
