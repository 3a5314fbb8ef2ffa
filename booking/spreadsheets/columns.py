"""A book's columns, by the headings that restaurants give them."""

from booking.spreadsheets.reader.headings import Column, Vocabulary
from festivals.text import Text

# An export has these, under their titles.
COLUMNS = {
    "reference": Column(Text("Reference", "编号"), "ref, 预订编号, 訂位編號, 編號"),
    "status": Column(Text("Status", "状态"), "狀態"),
    "date": Column(Text("Date", "日期"), "day, date time, tarikh, 用餐日期, 日子"),
    "sitting": Column(
        Text("Sitting", "时段"),
        "time, session, slot, masa, 时间, 時間, 時段, 场次, 轮次, window, 取餐时间, 取货时间",
    ),
    "name": Column(
        Text("Name", "姓名"),
        "customer, guest, first name, contact person, nama, 名字, 客人, 客户, 顾客, 客人姓名, "
        "顧客, 客戶, 联络人, 联系人",
    ),
    "phone": Column(
        Text("Phone", "电话"),
        "hp, tel, telephone, mobile, handphone, mobile phone, contact, whatsapp, telefon, 電話, "
        "手机, 手機, 电话号码, 手机号码, 联络电话, 联系电话, 聯絡電話, 联络号码",
    ),
    "email": Column(Text("Email", "电邮"), "email address, emel, 電郵, 邮箱, 电子邮件"),
    "guests": Column(
        Text("Guests", "人数"),
        "pax, party size, party, size, people, persons, covers, adults, 人數, 位数",
    ),
    "children": Column(Text("Of whom children", "其中儿童")),
    "set": Column(Text("Set", "套餐"), "set menu, menu, set id, package, 菜单, 菜單"),
    "seating": Column(
        Text("Seating", "座位"),
        "seating type, room, area, section, location, 区域, 區域, 位置, 厅房, 房间",
    ),
    "tables": Column(Text("Tables", "桌数"), "桌數, 席数, 围数"),
    "plan": Column(Text("Table plan", "各桌安排")),
    "add_ons": Column(Text("Add-ons", "加点"), "add on, extras, 加點"),
    "items": Column(
        Text("Takeaway", "外卖"), "takeaway items, tapau, 外賣, 外带, 外帶, 打包", many=True
    ),
    "deliver_to": Column(Text("Deliver to", "送货地址"), "delivery address, 送貨地址"),
    "lines": Column(Text("Bill lines", "账单项目")),
    "dietary": Column(Text("Dietary tags", "饮食标签")),
    "infants": Column(Text("Infants", "婴儿"), "babies, 嬰兒"),
    "baby_chairs": Column(Text("Baby chairs", "儿童椅"), "baby chair, high chairs, 婴儿椅"),
    "wheelchair": Column(Text("Wheelchair", "轮椅"), "輪椅"),
    "notes": Column(
        Text("Notes", "备注"),
        "note, remarks, remark, comments, comment, requests, request, dietary, allergies, "
        "catatan, 備註, 备註, 附注, 要求, 特别要求",
        many=True,
    ),
    "total": Column(Text("Agreed total", "议定总额")),
    "paid": Column(
        Text("Paid", "已付"),
        "amount paid, deposit paid, paid amount, deposit, deposit amount, 已付订金, 已收, "
        "已收订金, 订金, 定金, 訂金, 押金",
        ticked="is_paid",
    ),
    "refunded": Column(Text("Refunded", "已退款")),
    "disputed": Column(Text("Disputed", "争议款")),
    "owed": Column(Text("Refund owed", "待退款")),
    "forfeited": Column(Text("Forfeited", "已没收")),
    "override": Column(Text("Override reason", "例外原因"), "override"),
}
# An export has these too, for its reader's sake.
FOR_READERS = {
    "starts": Text("Starts", "开席"),
    "channel": Text("Channel", "渠道"),
    "booked": Text("Booked at", "预订于"),
}
# Other books have these, which each complete one of the above.
_PARTS = {
    "surname": Column(Text("Last name", "姓氏"), "surname, family name"),
    "more_guests": Column(Text("More guests, such as children", "另加人数，如儿童"), many=True),
    "is_paid": Column(Text("Whether it is paid", "是否已付")),
}

CALLED_OFF = r"cancel|\bcxl|\bbatal|取消"
DIET = (
    r"diet|allerg|halal|\bveg|\bno (?:pork|beef)|restriction|忌口|不吃|[吃全]素|素食|[过過]敏|清真"
)
_STATUS = rf"status|\bstate\b|\bconfirm(?:ed)?\b|no.?show|[状狀][态態]|{CALLED_OFF}"
_SUM = (
    r"deposit|paid|\b(?:pre)?pay|amount|balance|total|price|\b(?:rm|sum|due|fee)\b"
    r"|\$|[金款额額付价價]"
)
_COUNT = (
    r"pax|guests|people|persons|diners|adult|child|\bkid|\bhead|covers|\b(?:size|count|qty)\b"
    r"|\b(?:no|number)\W+of\b|[人位桌][数數]|大人|小孩|[儿兒]童"
)

BOOK = Vocabulary(
    "book",
    COLUMNS | _PARTS,
    needed=["name"],
    fillers=[
        *("booking", "reservation", "visit", "dining", "arrival", "preferred", "special"),
        *("collection", "pickup"),
        *("guest", "customer", "contact", "full", "your", "total"),
    ],
    telling="|".join([_STATUS, DIET, _SUM, _COUNT]),
    telling_cells=rf"{_STATUS}|{DIET}|^pending$|^(?:rm|s?\$) ?\d|^\d+ ?(?:pax|[位人])$",
    not_worth_saying=["no", "sn", "序号", *(x for title in FOR_READERS.values() for x in title)],
)
