"""The terms on which a day is sold. A reservation keeps its own copy."""

import datetime as dt
from dataclasses import dataclass, replace
from decimal import Decimal

from django.db import models
from django.utils.translation import gettext_lazy as _

from festivals.offers import OfferRule
from festivals.prices import ZERO, Rates, cents, money_text, percent_of
from festivals.text import Text


class DepositKind(models.TextChoices):
    PERCENT = "percent", _("A percentage of the total")
    PER_TABLE = "perTable", _("A sum for each table")
    PER_GUEST = "perGuest", _("A sum for each guest")
    NONE = "none", _("No deposit")


@dataclass(frozen=True)
class RefundTier:
    """`percent` goes back to a guest who cancels at least `hours` before the sitting."""

    hours: int
    percent: int


@dataclass(frozen=True)
class FixedDeposit:
    """For à la carte tables, which have no total to take a part of."""

    kind: str
    value: Decimal
    from_party: int

    def amount(self, *, tables: int, guests: int) -> Decimal:
        return _sum(self.kind, self.value, tables, guests) if guests >= self.from_party else ZERO

    def text(self, currency: str) -> Text:
        said = _deposit_text(self.kind, self.value, currency)
        if self.kind == DepositKind.NONE or self.from_party == 1:
            return said
        words = Text("{said} None for fewer than {n} guests.", "{said}不足{n}位免订金。")
        return words.fill(said=said, n=self.from_party)


@dataclass(frozen=True)
class Terms:
    rates: Rates
    deposit_kind: str
    deposit_value: Decimal
    refund_tiers: tuple[RefundTier, ...]  # earliest first
    cutoff_minutes: int
    menu_later_deposit: Decimal
    menu_deadline_days: int
    other_deposits: tuple[tuple[str, Decimal], ...] = ()  # of days moved to; the largest applies
    takeaway: bool = False
    offers: tuple[OfferRule, ...] = ()  # those open to the booking; a change gets the best again
    a_la_carte: FixedDeposit | None = None  # once the booking has had such tables

    def deposit(
        self, *, total: Decimal, tables: int, guests: int, menu_chosen: bool = True
    ) -> Decimal:
        if not menu_chosen:
            return cents(self.menu_later_deposit * tables)
        return max(
            percent_of(total, value)
            if kind == DepositKind.PERCENT
            else min(_sum(kind, value, tables, guests), total)
            for kind, value in self._deposit_rules
        )

    @property
    def _deposit_rules(self) -> tuple[tuple[str, Decimal], ...]:
        return ((self.deposit_kind, self.deposit_value), *self.other_deposits)

    def refund_percent(self, *, starts_at: dt.datetime, at: dt.datetime) -> int:
        return self._percent_at((starts_at - at) / dt.timedelta(hours=1))

    def _percent_at(self, hours_left: float) -> int:
        return next((tier.percent for tier in self.refund_tiers if hours_left >= tier.hours), 0)

    def no_kinder_than(self, other: Terms) -> Terms:
        """With the larger deposit of the two and, at each moment, the smaller refund."""
        rules = dict.fromkeys((*self._deposit_rules, *other._deposit_rules))
        asking = [rule for rule in rules if rule[0] != DepositKind.NONE] or list(rules)[:1]
        (kind, value), *others = asking
        hours = sorted({tier.hours for tier in (*self.refund_tiers, *other.refund_tiers)})
        tiers = [RefundTier(n, min(self._percent_at(n), other._percent_at(n))) for n in hours]
        stricter = self._refunding(tiers)
        return replace(stricter, deposit_kind=kind, deposit_value=value, other_deposits=(*others,))

    def refunding_at_most(self, percent: int) -> Terms:
        latest_first = reversed(self.refund_tiers)
        return self._refunding([RefundTier(t.hours, min(t.percent, percent)) for t in latest_first])

    def _refunding(self, latest_first: list[RefundTier]) -> Terms:
        """Itself if these tiers change nothing. A tier that repeats the next one is left out."""
        if all(self._percent_at(tier.hours) == tier.percent for tier in latest_first):
            return self
        later = [0, *(tier.percent for tier in latest_first)]
        tiers = [t for t, then in zip(latest_first, later, strict=False) if t.percent != then]
        return replace(self, refund_tiers=tuple(reversed(tiers)))

    @property
    def all_tiers(self) -> tuple[RefundTier, ...]:
        """Down to the sitting's start."""
        complete = self.refund_tiers and not self.refund_tiers[-1].hours
        return self.refund_tiers if complete else (*self.refund_tiers, RefundTier(0, 0))

    def cutoff(self, starts_at: dt.datetime) -> dt.datetime:
        return starts_at - dt.timedelta(minutes=self.cutoff_minutes)

    def menu_deadline(self, starts_at: dt.datetime) -> dt.datetime:
        return starts_at - dt.timedelta(days=self.menu_deadline_days)

    def deposit_text(self, currency: str) -> Text:
        if self.takeaway:
            return Text("Takeaway is paid in full when you order.", "外卖须于订购时付清。")
        return _deposit_text(self.deposit_kind, self.deposit_value, currency)

    def refund_text(self) -> Text:
        tiers = [_tier_text(tier, self.takeaway) for tier in self.refund_tiers if tier.percent]
        if not tiers and self.takeaway:
            return Text("Orders are not refunded.", "订单恕不退款。")
        if not tiers:
            return Text("Deposits are not refunded.", "订金恕不退还。")
        return Text(
            f"Cancelling: {'; '.join(tier.en for tier in tiers)}; then none.",
            f"{'；'.join(tier.zh for tier in tiers)}；其后恕不退款。",
        )


def _sum(kind: str, value: Decimal, tables: int, guests: int) -> Decimal:
    times: dict[str, int] = {DepositKind.PER_TABLE: tables, DepositKind.PER_GUEST: guests}
    return cents(value * times.get(kind, 0))


def _deposit_text(kind: str, value: Decimal, currency: str) -> Text:
    words: dict[str, Text] = {
        DepositKind.PERCENT: Text("Deposit: {n}% of the total.", "订金为总额的{n}%。"),
        DepositKind.PER_TABLE: Text("Deposit: {sum} a table.", "订金每桌{sum}。"),
        DepositKind.PER_GUEST: Text("Deposit: {sum} a guest.", "订金每位{sum}。"),
        DepositKind.NONE: Text("No deposit.", "无需订金。"),
    }
    return words[kind].fill(n=f"{value.normalize():f}", sum=money_text(value, currency))


def _tier_text(tier: RefundTier, takeaway: bool) -> Text:
    days, hours = divmod(tier.hours, 24)
    start = Text("the order is due", "取餐") if takeaway else Text("the sitting starts", "开席")
    if not tier.hours:
        until = Text(start.en, f"{start.zh}前")
    elif hours or days <= 2:
        until = Text(
            f"{tier.hours} hour{'s' * (tier.hours > 1)} before", f"{start.zh}{tier.hours}小时前"
        )
    else:
        until = Text(f"{days} days before", f"{start.zh}{days}天前")
    share = (
        Text("full refund", "全额退款")
        if tier.percent == 100
        else Text(f"{tier.percent}% back", f"退还{tier.percent}%")
    )
    return Text("{share} until {until}", "{until}取消，{share}").fill(share=share, until=until)
