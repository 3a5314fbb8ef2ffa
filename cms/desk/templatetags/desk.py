import datetime as dt
from decimal import Decimal

from django import template
from django.utils.html import format_html
from django.utils.safestring import SafeString

from booking.models import Reservation
from cms.desk import wording
from cms.desk.festival import list_url
from festivals.catalog import Catalog
from festivals.phones import phone_text
from festivals.text import Text, moment_text

register = template.Library()
register.filter(wording.sitting_name)
register.filter(wording.short_date)
register.filter(wording.short_time)
register.filter(phone_text)
register.filter(list_url)


@register.filter
def status_tag(reservation: Reservation) -> SafeString:
    return format_html('<span class="desk-status {}">{}</span>', *wording.status_of(reservation))


@register.filter
def money(amount: Decimal, catalog: Catalog) -> str:
    return catalog.money(amount)


@register.filter
def local_time(moment: dt.datetime, catalog: Catalog) -> str:
    return moment_text(moment, catalog.outlet.zone).for_staff()


@register.filter
def in_both(text: Text) -> SafeString:
    """For paper that cooks and waiters share, whoever printed it."""
    return format_html('{} <span lang="zh-Hans">{}</span>', *text)
