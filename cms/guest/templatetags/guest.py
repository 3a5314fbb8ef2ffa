"""How the guest's templates write words, money and pictures."""

import datetime as dt
import re
from collections.abc import Iterable
from decimal import Decimal
from html import escape
from typing import Any

from django import template
from django.utils.html import format_html
from django.utils.safestring import SafeString

from booking.guests.links import token_in_hand
from booking.models import Reservation
from cms.guest.pictures import picture
from festivals.catalog import Catalog
from festivals.dietary import DIETARY_TEXT
from festivals.phones import chat_url
from festivals.text import Text, moment_text

register = template.Library()
register.filter(chat_url)

_PHONE = re.compile(r"\+\d[\d -]{6,16}\d")  # never broken over two lines


@register.filter
def both(text: Text | None) -> SafeString:
    """English, then Chinese marked as such."""
    if not text:
        return SafeString()
    en, zh = text
    if not zh or zh == en:
        return SafeString(escape(en))
    html = f'{escape(text.en_unbroken)} <span lang="zh-Hans">{escape(zh)}</span>'.lstrip()
    if "+" in html:
        html = _PHONE.sub(r'<span class="amount">\g<0></span>', html)
    return SafeString(html.replace(" × ", "\xa0×\xa0"))  # a count stays with what it counts


@register.filter
def lengthy(title: Text) -> bool:
    """Too long to be set at display size."""
    return len(title.en) > 48 or len(title.zh) > 16


@register.filter
def money(amount: Decimal, catalog: Catalog) -> str:
    return catalog.money(amount)


@register.filter
def moment(at: dt.datetime, catalog: Catalog) -> SafeString:
    """A time, as the outlet's clock shows it."""
    return both(moment_text(at, catalog.outlet.zone))


@register.filter
def link_token(reservation: Reservation) -> str:
    return token_in_hand(reservation)


@register.filter
def diet(tag: str) -> SafeString:
    return both(DIETARY_TEXT.get(tag))


@register.filter
def offer_terms(cards: Iterable[Any]) -> list[Text]:
    """Said once above a list of sets or items, and not beside each of its prices."""
    return list(dict.fromkeys(card.tag.terms for card in cards if card.tag.terms))


@register.simple_tag
def image(image_id: int | None, size: str, css: str = "", loading: str = "lazy") -> str:
    found = picture(image_id, size) if image_id else None
    if found is None:
        return ""
    return format_html(
        '<img class="{}" src="{}" width="{}" height="{}" alt="{}" loading="{}">',
        css,
        *found,
        loading,
    )


@register.inclusion_tag("guest/parts/field.html", takes_context=True)
def field(
    context: template.Context, name: str, kind: str = "text", **attributes: str
) -> dict[str, object]:
    """A labelled input of the page's `form`, with what was typed and what is wrong with it."""
    form = context["form"]
    return {
        "name": name,
        "kind": kind,
        "label": form.label(name),
        "value": form.typed.get(name, ""),
        "error": form.errors.get(name),
        "attributes": attributes.items(),
    }
