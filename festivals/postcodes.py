"""Where takeaway is delivered. An area is one postcode or a run of them, as in `50000-50490`."""

import re
from collections.abc import Iterable

from festivals.countries import Country
from festivals.refusals import Code, Refusal
from festivals.text import Text
from festivals.typed import plain


def read_areas(typed: str, country: Country) -> list[str]:
    """An owner's list, in which `23*` stands for every postcode that starts with 23."""
    digits, areas = country.postcode_digits, []
    joined = re.sub(r" *[-–—~至] *", "-", plain(" ".join(typed.split())))
    for area in filter(None, re.split("[ ,;、]", joined)):
        ends = area.split("-")
        if re.fullmatch(rf"[0-9]{{1,{digits - 1}}}\*", area):
            ends = [area[:-1].ljust(digits, filler) for filler in "09"]
        whole = all(re.fullmatch(f"[0-9]{{{digits}}}", end) for end in ends)
        if not whole or len(ends) > 2 or ends != sorted(ends):
            message = Text(
                "“{area}” is not a postcode of {n} digits, or a run from one to a higher one.",
                "“{area}”不是{n}位数的邮编，也不是由小到大的邮编范围。",
            )
            raise Refusal(Code.INVALID_INPUT, message.fill(area=area[:40], n=digits))
        areas.append("-".join(ends))
    return list(dict.fromkeys(areas))


def postcode_in(address: str, country: Country) -> str:
    """The last, since a lot's number may be as long and comes first. Empty if there is none."""
    found = re.findall(f"(?<![0-9])[0-9]{{{country.postcode_digits}}}(?![0-9])", plain(address))
    return found[-1] if found else ""


def is_within(postcode: str, areas: Iterable[str]) -> bool:
    return any(area.partition("-")[0] <= postcode <= area.rpartition("-")[2] for area in areas)
