"""Offers as the page shows them: a price before and after, and the fields that choose one."""

from collections.abc import Sequence
from typing import NamedTuple

from django.http import QueryDict
from django.utils.safestring import SafeString

from booking.ordering.quotes import Quote
from booking.stock.offers import to_choose_from
from cms.guest.forms import Form
from cms.guest.pages import part
from cms.order_fields import OFFER_FIELDS
from festivals.catalog import Catalog
from festivals.offer_words import offer_text
from festivals.offers import Goods, OfferRule
from festivals.text import Text
from tenants.versions import per_version


class Described(NamedTuple):
    rule: OfferRule
    words: Text


def described(catalog: Catalog, rules: Sequence[OfferRule]) -> list[Described]:
    return [Described(rule, offer_text(catalog, rule)) for rule in rules]


def offer_fields(
    catalog: Catalog, form: Form, bought: Quote | None, *, takeaway: bool
) -> SafeString:
    """Nothing where there is nothing to choose. A change still has what its booking chose."""
    if not catalog.offers:
        return SafeString()
    kept = bought.terms.offers if bought else ()
    goods = {Goods.TAKEAWAY} if takeaway else {Goods.SETS, Goods.ADD_ONS}
    choices = tuple(rule for rule in to_choose_from(catalog, kept) if goods & {*rule.goods})
    if any(form.typed.get(name) for name in OFFER_FIELDS):
        return _fields(catalog, form, choices, with_code=True)
    with_code = any(rule.code and goods & {*rule.goods} for rule in catalog.offer_rules)
    return _untouched(catalog, choices, with_code) if choices or with_code else SafeString()


@per_version
def _untouched(catalog: Catalog, choices: tuple[OfferRule, ...], with_code: bool) -> SafeString:
    return _fields(catalog, Form(QueryDict()), choices, with_code=with_code)


def _fields(
    catalog: Catalog, form: Form, choices: tuple[OfferRule, ...], *, with_code: bool
) -> SafeString:
    return part("offer_fields", form=form, choices=described(catalog, choices), with_code=with_code)
