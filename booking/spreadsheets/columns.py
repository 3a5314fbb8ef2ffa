"""A book's columns, by the headings that restaurants give them."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from django.utils.translation import gettext as _

from booking.spreadsheets.problems import Unreadable
from festivals.text import Text

# Each column's heading in an export, then others that mean the same, the likeliest first.
COLUMNS = {
    "reference": (Text("Reference", "编号"), "ref, booking ref, 预订编号, 訂位編號, 編號"),
    "status": (Text("Status", "状态"), "booking status, 狀態"),
    "date": (Text("Date", "日期"), "booking date, dining date, day, tarikh, 用餐日期, 日子"),
    "sitting": (Text("Sitting", "时段"), "time, session, slot, masa, 时间, 時間, 時段, 场次, 轮次"),
    "name": (
        Text("Name", "姓名"),
        "guest name, customer name, customer, guest, booked by, nama, 名字, 客人, 客户, 顾客, "
        "客人姓名, 顧客, 客戶, 联络人, 联系人",
    ),
    "phone": (
        Text("Phone", "电话"),
        "hp, tel, telephone, mobile, handphone, mobile phone, contact, whatsapp, telefon, 電話, "
        "手机, 手機, 电话号码, 手机号码, 联络电话, 联系电话, 聯絡電話, 联络号码",
    ),
    "email": (Text("Email", "电邮"), "email address, emel, 電郵, 邮箱, 电子邮件"),
    "guests": (
        Text("Guests", "人数"),
        "pax, party size, party, people, persons, covers, adults, 人數, 位数",
    ),
    "set": (Text("Set", "套餐"), "set menu, menu, set id, package, 菜单, 菜單"),
    "seating": (
        Text("Seating", "座位"),
        "seating type, room, area, section, location, 区域, 區域, 位置, 厅房, 房间",
    ),
    "tables": (Text("Tables", "桌数"), "桌數, 席数, 围数"),
    "plan": (Text("Table plan", "各桌安排"), ""),
    "add_ons": (Text("Add-ons", "加点"), "add on, extras, 加點"),
    "lines": (Text("Bill lines", "账单项目"), ""),
    "dietary": (Text("Dietary tags", "饮食标签"), ""),
    "infants": (Text("Infants", "婴儿"), "babies, 嬰兒"),
    "baby_chairs": (Text("Baby chairs", "儿童椅"), "baby chair, high chairs, 婴儿椅"),
    "wheelchair": (Text("Wheelchair", "轮椅"), "輪椅"),
    "notes": (
        Text("Notes", "备注"),
        "note, remarks, remark, comments, comment, requests, special requests, special request, "
        "dietary, allergies, catatan, 備註, 备註, 附注, 要求, 特别要求",
    ),
    "total": (Text("Agreed total", "议定总额"), ""),
    "paid": (
        Text("Paid", "已付"),
        "amount paid, deposit paid, paid amount, deposit, deposit amount, 已付订金, 已收, "
        "已收订金, 订金, 定金, 訂金, 押金",
    ),
    "refunded": (Text("Refunded", "已退款"), ""),
    "owed": (Text("Refund owed", "待退款"), ""),
    "forfeited": (Text("Forfeited", "已没收"), ""),
    "override": (Text("Override reason", "例外原因"), "override"),
}
# An export has these for its reader's sake.
FOR_READERS = {
    "starts": Text("Starts", "开席"),
    "channel": Text("Channel", "渠道"),
    "booked": Text("Booked at", "预订于"),
}

_DECORATION = re.compile(r"\(.*\)|\b(?:no|number|of|rm|myr|sgd)\b")


@lru_cache(maxsize=4096)
def bare(text: str) -> str:
    """Without case, width, spaces or punctuation."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", text).casefold())


_HEADINGS = {
    bare(heading): (column, rank)
    for column, (own, others) in COLUMNS.items()
    for rank, heading in enumerate([*own, *filter(None, others.split(","))])
}
_NOT_WORTH_SAYING = {"", "no", "sn", "序号"} | {bare(x) for t in FOR_READERS.values() for x in t}


@lru_cache(maxsize=4096)
def _column(heading: str) -> tuple[str, int] | None:
    plain = _DECORATION.sub("", unicodedata.normalize("NFKC", heading[:60]).casefold())
    # A heading may be in both languages at once.
    halves = (re.sub(r"[^\x00-\x7f]", "", plain), re.sub(r"[\x00-\x7f]", "", plain))
    return next((_HEADINGS[bare(x)] for x in (plain, *halves) if bare(x) in _HEADINGS), None)


def is_heading(cells: Sequence[str]) -> bool:
    if any(cell.isdigit() for cell in cells if len(cell) < 3):
        return False
    return len({found[0] for cell in cells if (found := _column(cell))}) >= 3


@dataclass(frozen=True)
class Layout:
    positions: dict[str, int]
    notes: list[int]  # there may be several columns of them
    unread: list[str]
    width: int

    def values(self, cells: Sequence[str]) -> dict[str, str]:
        """A row's cells that are not empty, by column."""
        found = {name: cells[n] for name, n in self.positions.items() if n < len(cells)}
        found["notes"] = "\n".join(cells[n] for n in self.notes if n < len(cells) and cells[n])
        return {name: value for name, value in found.items() if value}


def layout_of(headings: Sequence[str]) -> Layout:
    known = sorted((found, n) for n, cell in enumerate(headings) if (found := _column(cell)))
    notes = sorted(n for (column, _rank), n in known if column == "notes")
    best: dict[str, tuple[int, int]] = {}
    for (column, rank), n in known:
        if (
            best.setdefault(column, (rank, n))[0] == rank
            and best[column][1] != n
            and n not in notes
        ):
            raise Unreadable(_("Two columns are headed “%(name)s”. Rename one."), name=headings[n])
    positions = {column: n for column, (_rank, n) in best.items() if column != "notes"}
    if "name" not in positions:
        raise Unreadable(_("No column is headed Name or 姓名."))
    read = {*positions.values(), *notes}
    unread = [
        c for n, c in enumerate(headings) if n not in read and bare(c) not in _NOT_WORTH_SAYING
    ]
    return Layout(positions, notes, unread, len(headings))
