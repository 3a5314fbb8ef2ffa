"""The terms on which a day is sold. A reservation keeps its own copy."""

import datetime as dt
from dataclasses import dataclass
from decimal import Decimal

from django.db import models
from django.utils.translation import gettext_lazy as _

from festivals.prices import ZERO, Rates, cents, money_text, percent_of
from festivals.text import Text


class DepositKind(models.TextChoices):
    PERCENT = "percent", _("A percentage of the total")
    PER_TABLE = "perTable", _("A sum for each table")
    NONE = "none", _("No deposit")


@dataclass(frozen=True)
class RefundTier:
    """`percent` goes back to a guest who cancels at least `hours` before the sitting."""

    hours: int
    percent: int


@dataclass(frozen=True)
class Terms:
    rates: Rates
    deposit_kind: str
    deposit_value: Decimal
    refund_tiers: tuple[RefundTier, ...]  # earliest first
    cutoff_minutes: int
    menu_later_deposit: Decimal
    menu_deadline_days: int

    def deposit(self, *, total: Decimal, tables: int, menu_chosen: bool = True) -> Decimal:
        if not menu_chosen:
            return cents(self.menu_later_deposit * tables)
        if self.deposit_kind == DepositKind.PERCENT:
            return percent_of(total, self.deposit_value)
        if self.deposit_kind == DepositKind.PER_TABLE:
            return min(cents(self.deposit_value * tables), total)
        return ZERO

    def refund_percent(self, *, starts_at: dt.datetime, at: dt.datetime) -> int:
        hours_left = (starts_at - at) / dt.timedelta(hours=1)
        return next((tier.percent for tier in self.refund_tiers if hours_left >= tier.hours), 0)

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
        if self.deposit_kind == DepositKind.PERCENT:
            return Text("Deposit: {n}% of the total.", "订金为总额的{n}%。").fill(
                n=f"{self.deposit_value.normalize():f}"
            )
        if self.deposit_kind == DepositKind.PER_TABLE:
            return Text("Deposit: {sum} a table.", "订金每桌{sum}。").fill(
                sum=money_text(self.deposit_value, currency)
            )
        return Text("No deposit.", "无需订金。")

    def refund_text(self) -> Text:
        tiers = [_tier_text(tier) for tier in self.refund_tiers if tier.percent]
        if not tiers:
            return Text("Deposits are not refunded.", "订金恕不退还。")
        return Text(
            f"Cancelling: {'; '.join(tier.en for tier in tiers)}; then none.",
            f"{'；'.join(tier.zh for tier in tiers)}；其后恕不退款。",
        )


def _tier_text(tier: RefundTier) -> Text:
    days, hours = divmod(tier.hours, 24)
    if not tier.hours:
        until = Text("the sitting starts", "开席前")
    elif hours or days <= 2:
        until = Text(f"{tier.hours} hour{'s' * (tier.hours > 1)} before", f"开席{tier.hours}小时前")
    else:
        until = Text(f"{days} days before", f"开席{days}天前")
    share = (
        Text("full refund", "全额退款")
        if tier.percent == 100
        else Text(f"{tier.percent}% back", f"退还{tier.percent}%")
    )
    return Text("{share} until {until}", "{until}取消，{share}").fill(share=share, until=until)
