"""What a guest typed, and what is wrong with it. The pydantic models do all the checking."""

from dataclasses import dataclass, field

from django.http import QueryDict

from booking.ordering.inputs import invalid, parse_form
from booking.ordering.orders import Contact, GuestDetails
from festivals.catalog import Catalog
from festivals.refusals import Refusal
from festivals.text import Text
from festivals.typed import plain, read_phone, read_sum

LABELS = {
    "partySize": Text("Guests", "人数"),
    "children": Text("How many of them are children?", "其中几位是儿童？"),
    "code": Text("Promo code", "优惠码"),
    "offerId": Text("Offer", "优惠"),
    "date": Text("Day", "日期"),
    "sitting": Text("Day and sitting", "日期与时段"),
    "setId": Text("Set menu", "套餐"),
    "seatingType": Text("Seating", "座位"),
    "tables": Text("Number of tables", "桌数"),
    "tablePlan": Text("Your tables", "各桌安排"),
    "addOns": Text("Add-ons", "加点"),
    "items": Text("Your order", "您的订单"),
    "window": Text("Day and time", "日期与时段"),
    "deliverTo": Text("Address for delivery (empty to collect)", "送货地址（自取请留空）"),
    "dietary": Text("Dietary needs", "饮食需求"),
    "notes": Text("Notes for the restaurant", "备注"),
    "infants": Text("Infants, who are free", "婴儿（免费）"),
    "babyChairs": Text("Baby chairs", "婴儿椅"),
    "wheelchair": Text("Wheelchair access", "需要轮椅通道"),
    "maxTotal": Text("Budget in all", "总预算"),
    "query": Text("Search", "搜索"),
    "name": Text("Name", "姓名"),
    "phone": Text("Phone", "电话"),
    "email": Text("Email (optional)", "电邮（选填）"),
    "whatsapp": Text("WhatsApp", "WhatsApp"),
    "receipt": Text("Your bank's receipt", "转账收据"),
    "company": Text("Company", "公司名称"),
    "registration": Text("Registration or tax number", "注册号或税号"),
    "address": Text("Address", "地址"),
    "agree": Text("Terms", "条款"),
    "verification": Text("Code", "验证码"),
    "reference": Text("Reference", "预订编号"),
}
_BOXES = ("agree", "whatsapp")


@dataclass
class Form:
    typed: QueryDict = field(default_factory=QueryDict)
    refusal: Refusal | None = None

    def label(self, name: str) -> Text:
        return LABELS.get(name, Text())

    @property
    def status(self) -> int:
        return self.refusal.http_status if self.refusal else 200

    @property
    def errors(self) -> dict[str, Text]:
        """The first message for each field. One that is about no field is under ""."""
        found: dict[str, Text] = {}
        for each in [self.refusal, *self.refusal.others] if self.refusal else []:
            found.setdefault(each.field if each.field in LABELS else "", each.message)
        return found

    @property
    def problems(self) -> list[tuple[str, Text, Text]]:
        return [(name, self.label(name), message) for name, message in self.errors.items()]

    @property
    def ticked(self) -> set[str]:
        unticked = ("", "0", "false", "no", "off")
        return {name for name in _BOXES if self.typed.get(name, "").lower() not in unticked}

    def values(self, *names: str) -> dict[str, object]:
        return {name: self.typed[name] for name in names if name in self.typed}

    def budget(self, currency: str) -> str:
        """As the tools spell it, though it was typed as "RM 1,500"."""
        typed = plain(self.typed.get("maxTotal", ""))
        return typed and str(read_sum(typed, currency, signed=True, alone=True, field="maxTotal"))

    def contact(self, catalog: Catalog) -> Contact:
        """The guest's details, or a refusal that lists every fault in them at once."""
        faults: list[Refusal] = []
        country = catalog.restaurant.country
        try:
            details = parse_form(GuestDetails, self.values("name", "phone", "email", "whatsapp"))
        except Refusal as refusal:
            faults += [refusal, *refusal.others]
        try:
            read_phone(self.typed.get("phone", ""), country)
        except Refusal as refusal:
            faults.append(refusal)
        if "agree" not in self.ticked:
            faults.append(invalid("agree", "Tick the box to agree.", "请勾选以示同意。"))
        if faults:
            faults.sort(key=lambda fault: list(LABELS).index(fault.field))  # as the form runs
            faults[0].others = faults[1:]
            raise faults[0]
        return details.contact(country)
