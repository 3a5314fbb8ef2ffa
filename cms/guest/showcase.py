"""The home and set views, which are the same for everyone."""

from typing import Any

from django.templatetags.static import static

from booking.guests.links import page_url
from booking.ordering.pricing import require_selling
from booking.ordering.takeaway import takeaway_terms_text, windows_in_time
from cms.guest.grid import days_to_come
from cms.guest.menus import MenuCard, menu_cards, quoted_price
from cms.guest.offers import described
from cms.guest.pages import part
from cms.guest.pictures import picture
from cms.guest.shop import item_cards
from cms.guest.structured_data import festival_things, json_ld, menu_thing
from festivals.a_la_carte import a_la_carte_text
from festivals.catalog import Catalog
from festivals.models import SetMenu
from festivals.offers import OfferRule
from festivals.refusals import Refusal
from festivals.text import Text, date_text


def why_not_selling(catalog: Catalog) -> Text:
    """When booking opens, or that it is suspended or over; nothing while it is open."""
    if catalog.days and not days_to_come(catalog):
        return Text(
            "This festival is over. Thank you for joining us.", "本次宴席已圆满结束，感谢光临。"
        )
    try:
        require_selling(catalog)
    except Refusal as refusal:
        return refusal.message
    return Text()


def why_no_takeaway(catalog: Catalog) -> Text:
    if not catalog.sells_takeaway:
        return Text("No takeaway is on sale here.", "这里暂无外卖可订。")
    over = Text(
        "Online orders have closed. Please call {phone}.", "网上订购已截止，请致电 {phone}。"
    )
    return why_not_selling(catalog) or (
        Text() if windows_in_time(catalog) else over.fill(phone=catalog.phone)
    )


def dates_text(catalog: Catalog) -> Text:
    if not catalog.days:
        return Text()
    first, last = date_text(min(catalog.days)), date_text(max(catalog.days))
    return first if first == last else Text("{a} – {b}", "{a}至 {b}").fill(a=first, b=last)


def home_context(catalog: Catalog, offers: tuple[OfferRule, ...]) -> dict[str, Any]:
    copy, terms = catalog.copy, catalog.terms()
    title = f"{catalog.restaurant_title} · {catalog.festival.title}"
    return {
        "copy": copy,
        "headline": copy.headline or catalog.festival.title,
        "ornament": f"guest/ornament/{copy.theme}.svg",
        "dates": dates_text(catalog),
        "cards": menu_cards(catalog, offers).values(),
        "offers": described(catalog, offers),
        "a_la_carte": a_la_carte_text(catalog),
        "add_ons": [
            (item, quoted_price(catalog, item.price, item.basis, item.tax_rate))
            for item in catalog.add_ons.values()
        ],
        "terms": [terms.deposit_text(catalog.currency)] * bool(catalog.menus)
        + [terms.refund_text()],
        "takeaway": item_cards(catalog, offers),
        "takeaway_terms": [*takeaway_terms_text(catalog), catalog.takeaway_terms().refund_text()],
        "sharing": _sharing(catalog, "", title, copy.intro, copy.hero),
        "json_ld": json_ld(*festival_things(catalog)),
    }


def set_context(catalog: Catalog, menu: SetMenu, offers: tuple[OfferRule, ...]) -> dict[str, Any]:
    card = MenuCard(catalog, menu, menu.served(), offers)
    title = f"{menu.title} · {catalog.restaurant_title}"
    photo = menu.photo_id or catalog.copy.hero
    return {
        "menu": menu,
        "price": card.tag.price,
        "serves": card.serves,
        "printed": part("printed_menu", card=card),
        "sharing": _sharing(catalog, f"?set={menu.key}", title, menu.description_text, photo),
        "json_ld": json_ld(menu_thing(catalog, menu)),
    }


def share_image(catalog: Catalog, image_id: int | None) -> str:
    """The path of a link preview's picture: this photo, or else the theme's own card."""
    found = picture(image_id, "share") if image_id else None
    return found.url if found else static(f"guest/share-{catalog.copy.theme}.jpg")


def _sharing(catalog: Catalog, rest: str, title: str, words: Text, image_id: int | None) -> str:
    """The canonical link, and the preview that WhatsApp shows."""
    return part(
        "sharing",
        url=page_url(catalog, rest),
        title=title,
        description=str(words or catalog.festival.title),
        image=catalog.restaurant.url(share_image(catalog, image_id)),
        site=str(catalog.restaurant_title),
    )
