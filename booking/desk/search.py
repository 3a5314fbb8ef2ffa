"""Finding a reservation from whatever a caller remembers."""

import re
from collections.abc import Callable
from functools import reduce
from operator import and_

from django.db.models import Case, F, Model, Q, QuerySet, When
from phonenumbers import COUNTRY_CODE_TO_REGION_CODE

from booking.desk.pinyin import pattern_for
from booking.desk.variants import any_spelling
from booking.guests.references import reference_spellings
from booking.models import BankLine, LedgerEntry, Memo, Reservation
from festivals.refusals import Refusal
from festivals.typed import plain, read_sum
from festivals.typed.names import TITLES
from festivals.typed.sums import names_currency
from tenants.context import current_restaurant

ON_A_PAGE = 30
LONGEST_QUERY = 80
_MOST_WORDS = 6
_SHORTEST_BANK_REFERENCE = 6

_PHONE = re.compile(r"\+?[\d\s().\-‐-―/]+", re.ASCII)
_BETWEEN_WORDS = re.compile(r"[-,()、]")
_COUNTRY_CODE = rf"^\+(?:{'|'.join(map(str, COUNTRY_CODE_TO_REGION_CODE))})"


def search(typed: str, bookings: QuerySet[Reservation] | None = None) -> QuerySet[Reservation]:
    """Those that match, newest first. With no query, all of them."""
    among = Reservation.objects.all() if bookings is None else bookings
    return newest_matching(among.defer("kept_terms"), typed, also=_by_figures)


def newest_matching[Row: Model](
    rows: QuerySet[Row], typed: str, *, also: Callable[[str], Q] = lambda query: Q()
) -> QuerySet[Row]:
    """Of any rows that have a name, a phone and an email."""
    query = "".join(each for each in plain(typed[:LONGEST_QUERY]) if each.isprintable()).strip()
    found = rows.order_by("-id")
    untitled = TITLES.sub(" ", query).strip()
    if untitled and untitled != query and "@" not in query:
        # A caller's title may not be in the book. Names that do have it come first.
        found = found.order_by(Case(When(_matching(query, also), then=0), default=1), "-id")
        query = untitled
    return found.filter(_matching(query, also)) if query else found


def _matching(query: str, also: Callable[[str], Q]) -> Q:
    if "@" in query:
        return Q(email__icontains=query)
    return also(query) | (_by_phone(query) if _PHONE.fullmatch(query) else _by_words(query))


def _by_figures(query: str) -> Q:
    return _by_reference(query) | _by_sum(query) | _by_bank_reference(query)


def _by_reference(query: str) -> Q:
    part = query.upper().replace(" ", "")
    if len(part) < 3 or not part.isascii():
        return Q()
    # Shorter than a whole reference's code, a name such as Kam would find strangers.
    if len(part) < 5 and part.isalpha():
        return Q()
    return Q(reference__contains=part) | Q(reference__in=reference_spellings(query))


def _by_sum(query: str) -> Q:
    """A deposit, a bill or a payment. Digits alone are part of a phone, so it needs cents or RM."""
    currency = current_restaurant().currency
    if not (re.search(r"\.\d\d?$", query) or names_currency(query, currency)):
        return Q()
    try:
        amount = read_sum(query, currency)
    except Refusal:
        return Q()
    paid = LedgerEntry.objects.filter(amount=amount).values("reservation")
    return Q(deposit=amount) | Q(subtotal=amount - F("service") - F("tax")) | Q(pk__in=paid)


def _by_bank_reference(query: str) -> Q:
    if len(query) < _SHORTEST_BANK_REFERENCE or not any(map(str.isdigit, query)):
        return Q()
    noted = Memo.objects.filter(
        Q(note__icontains=query)
        | Q(paid_with__transaction_id=query)
        | Q(paid_with__reference=query)
    )
    banked = BankLine.objects.filter(words__icontains=query)
    return Q(pk__in=noted.values("entry__reservation")) | Q(
        pk__in=banked.values("payment__reservation")
    )


def _by_phone(query: str) -> Q:
    digits = re.sub(r"\D", "", query.replace("(0)", ""))
    if not digits:
        return Q(pk=None)
    found = Q(phone__contains=digits)
    # Numbers are stored without the 0 of a national one or the 00 of a foreign one.
    if digits.startswith("00"):
        found |= Q(phone__startswith=f"+{digits[2:]}")
    elif digits.startswith("0"):
        found |= Q(phone__contains=digits[1:], phone__regex=_COUNTRY_CODE + digits[1:])
    return found


def _by_words(query: str) -> Q:
    """Every word must be in the name, in any order, as typed or as pinyin; or in the phone."""
    words = []
    for word in _BETWEEN_WORDS.sub(" ", query).split()[:_MOST_WORDS] or [query]:
        patterns = (any_spelling(word), pattern_for(word) if len(word) > 1 else "")
        pattern = "|".join(filter(None, patterns))
        named = Q(name__iregex=pattern) if pattern else Q(name__contains=word)
        words.append(named | _by_phone(word) if _PHONE.fullmatch(word) else named)
    return reduce(and_, words)


def bookings_by(phone: str) -> list[Reservation]:
    """A caller's newest reservations, for their name and for what they hold already."""
    return list(Reservation.objects.filter(phone=phone).order_by("-id")[:5]) if phone else []
