"""What is left of an offer. A hold uses one up, and lapsing or cancelling gives it back."""

import datetime as dt
from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import Count, Q, QuerySet, Sum
from django.utils.timezone import now

from booking.actors import Channel
from booking.models import Claim, Reservation, Status
from festivals.catalog import Catalog
from festivals.offers import OfferRule
from festivals.refusals import Code, Refusal
from festivals.text import Text


def _live_claims() -> QuerySet[Claim]:
    return Claim.objects.filter(Q(until=None) | Q(until__gt=now()))


def _portions(claims: QuerySet[Claim]) -> int:
    return int(claims.aggregate(n=Sum("quantity", default=0))["n"])


def uses(ids: Iterable[int]) -> dict[int, int]:
    claims = _live_claims().filter(offer__in=list(ids))
    return dict(claims.values_list("offer").annotate(Count("id")))


@dataclass(frozen=True)
class Supply:
    """The offers as one booking finds them. Only one that has a limit costs a query."""

    catalog: Catalog
    own: Reservation | None = None  # what it has already is still there for it

    def _others(self) -> QuerySet[Claim]:
        return _live_claims().exclude(reservation=self.own) if self.own else _live_claims()

    def used_up(self, rule: OfferRule) -> Text:
        most = self.catalog.offers[rule.offer_id].most_uses
        if most is None or self._others().filter(offer=rule.offer_id).count() < most:
            return Text()
        return Text("{offer} is fully taken up.", "{offer}的名额已满。").fill(offer=rule.title)

    def shortage(self, rule: OfferRule, date: dt.date | None, gifts: int) -> Text:
        if gifts and rule.gift_id:
            gift = self.catalog.goods[rule.gift_id]
            taken = self._others().filter(add_on=gift.pk)
            caps = [(gift.stock, taken), (gift.per_day if date else None, taken.filter(date=date))]
            for cap, claims in caps:
                if cap is not None and _portions(claims) + gifts > cap:
                    why = Text("The gift of {offer} has run out.", "{offer}的赠品已送完。")
                    return why.fill(offer=rule.title)
        return self.used_up(rule)


def public_offers(catalog: Catalog) -> tuple[OfferRule, ...]:
    """Those that anyone may be told of at this moment. An offer with a code is never one."""
    rules = [rule for rule in catalog.offer_rules if not rule.code and rule.open_at(now())]
    return tuple(rule for rule in rules if not Supply(catalog).shortage(rule, None, 1))


def to_choose_from(catalog: Catalog, kept: Iterable[OfferRule] = ()) -> list[OfferRule]:
    """Those with a condition and no code. A change can still have the one that it has `kept`."""
    rules = {rule.offer_id: rule for rule in (*public_offers(catalog), *kept)}
    return [r for pk, r in rules.items() if pk in catalog.offers and r.condition and not r.code]


def require_no_unpaid_use(catalog: Catalog, rule: OfferRule | None, phone: str) -> None:
    """Of an offer with a limit, a phone holds one unpaid use."""
    if not (rule and phone) or catalog.offers[rule.offer_id].most_uses is None:
        return
    unpaid = Q(status=Status.HELD, hold_until__isnull=False)
    unpaid |= Q(deposit=0, created_at__gt=now() - dt.timedelta(hours=1))
    theirs = Reservation.objects.standing().filter(unpaid, phone=phone, claims__offer=rule.offer_id)
    if theirs.exclude(channel=Channel.DESK).exists():
        why = Text(
            "This phone has {offer} on an unpaid booking. Pay for or cancel that first, "
            "or call {phone}.",
            "此电话已有一笔未付款的预订使用{offer}。请先付款或取消，或致电 {phone}。",
        )
        raise Refusal(Code.OFFER_NOT_VALID, why.fill(offer=rule.title, phone=catalog.phone))
