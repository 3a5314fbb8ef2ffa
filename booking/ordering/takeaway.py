"""What is particular to a takeaway order: its window, its notice and its delivery."""

import datetime as dt

from django.utils.timezone import now

from booking.actors import Actor
from booking.ordering.choices import day_of
from booking.ordering.inputs import invalid
from booking.ordering.quotes import LineKind, PricedExtra, Quote
from festivals.catalog import Catalog
from festivals.countries import country_of
from festivals.models import DaySitting
from festivals.postcodes import is_within, postcode_in
from festivals.prices import Basis
from festivals.refusals import Code, Refusal
from festivals.text import Text

DELIVERY = Text("Delivery", "送货费")
_MOST_AREAS_NAMED = 12


def open_windows(catalog: Catalog, date: dt.date) -> dict[str, DaySitting]:
    """That day's, or a refusal that says which days have any."""
    day = day_of(catalog, date)
    if found := {key: each for key, each in catalog.windows_on(date).items() if not each.closed}:
        return found
    dates = sorted({each.day.date for each in catalog.windows.values() if not each.closed})
    if not dates:
        raise Refusal(Code.NOT_OPEN, Text("No takeaway is sold here.", "这里不设外卖。"))
    message = Text(
        "There is no takeaway on {day}. It runs from {first} to {last}.",
        "{day}不设外卖。外卖日期为 {first} 至 {last}。",
    ).fill(day=day.title, first=dates[0], last=dates[-1])
    raise Refusal(Code.SITTING_CLOSED, message, field="date")


def window_of(catalog: Catalog, date: dt.date, key: str) -> DaySitting:
    windows = open_windows(catalog, date)
    if found := windows.get(key.zfill(5)):
        return found
    names = ", ".join(windows)
    raise invalid("window", "Choose one of: {names}.", "请选择：{names}。", names=names)


def windows_in_time(catalog: Catalog) -> list[DaySitting]:
    """Those for which a guest can still give the owner's notice."""
    soonest = now() + dt.timedelta(hours=catalog.festival.notice_hours)
    windows = catalog.windows.values()
    return [each for each in windows if not each.closed and each.starts_at > soonest]


def notice_text(minutes: int) -> Text:
    hours = minutes // 60
    if not hours:
        return Text("Order before the window starts.", "请在取餐时段开始前订购。")
    ahead = Text(f"{hours} hour{'s' * (hours > 1)}", f"{hours}小时")
    if hours > 48 and not hours % 24:
        ahead = Text(f"{hours // 24} days", f"{hours // 24}天")
    return Text("Order at least {ahead} ahead.", "请提前至少{ahead}订购。").fill(ahead=ahead)


def takeaway_terms_text(catalog: Catalog) -> list[Text]:
    festival, terms = catalog.festival, catalog.takeaway_terms()
    said = [notice_text(terms.cutoff_minutes), terms.deposit_text(catalog.currency)]
    if areas := festival.delivery_postcodes:
        shown = ", ".join(areas[:_MOST_AREAS_NAMED]) + "…" * (len(areas) > _MOST_AREAS_NAMED)
        fee = (
            catalog.money(festival.delivery_fee) if festival.delivery_fee else Text("free", "全免")
        )
        words = Text("Delivery is {fee}, to postcodes {areas}.", "送货费{fee}，限邮编 {areas}。")
        said.append(words.fill(fee=fee, areas=shown))
    return said


def items_text(quote: Quote) -> list[Text]:
    titles, line = (
        {extra.key: extra.title for extra in quote.extras if extra.add_on_id},
        "{it} × {n}",
    )
    return [Text(line, line).fill(it=titles[key], n=n) for key, n in quote.quantities.items()]


def handing_over(catalog: Catalog, deliver_to: str) -> tuple[Text, Text]:
    """Where an order reaches its guest: a label, and the address."""
    if deliver_to:
        return Text("Deliver to", "送货地址"), Text(deliver_to)
    return Text("Collect at", "取餐地点"), catalog.outlet.address_text


def delivery(
    catalog: Catalog, address: str, actor: Actor, previous: Quote | None
) -> list[PricedExtra]:
    """Its line on the bill, if any. An order that is delivered already keeps its fee."""
    if not address:
        return []
    unchanged = previous is not None and previous.needs.deliver_to == address
    if not (unchanged or actor.override):
        _require_within_reach(catalog, address)
    had = [line for line in previous.extras if line.kind == LineKind.DELIVERY] if previous else []
    fee = catalog.festival.delivery_fee
    return had or [PricedExtra(DELIVERY, fee, Basis.NETT.value, kind=LineKind.DELIVERY)]


def _require_within_reach(catalog: Catalog, address: str) -> None:
    areas = catalog.festival.delivery_postcodes
    if not areas:
        raise invalid("deliverTo", "We do not deliver. Please collect.", "本店不送货，请到店自取。")
    postcode = postcode_in(address, country_of(catalog.restaurant.country))
    if not postcode or len(address) <= len(postcode) + 1:
        raise invalid(
            "deliverTo", "Give the whole address, with its postcode.", "请填写完整地址及邮编。"
        )
    if not is_within(postcode, areas):
        raise invalid(
            "deliverTo",
            "We do not deliver to postcode {postcode}. You can collect it, or call {phone}.",
            "本店不送货至邮编 {postcode}。您可到店自取，或致电 {phone}。",
            postcode=postcode,
            phone=catalog.phone,
        )
