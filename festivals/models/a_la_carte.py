"""Tables whose parties order from the ordinary menu. They come from the same stock."""

from decimal import Decimal

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils.translation import gettext_lazy as _

from festivals.models.festival import Day, Festival
from festivals.models.fields import price_field
from festivals.models.grid import Sitting
from festivals.terms import DepositKind, FixedDeposit


class ALaCarte(models.Model):
    """They are sold at each of `sittings` on each of `days`."""

    festival = models.OneToOneField(Festival, models.CASCADE, related_name="a_la_carte")
    days = models.ManyToManyField(Day, "+", verbose_name=_("on these days"), blank=True)
    sittings = models.ManyToManyField(Sitting, "+", verbose_name=_("at these sittings"), blank=True)
    deposit_kind = models.CharField(
        _("deposit"),
        max_length=8,
        choices=[each for each in DepositKind.choices if each[0] != DepositKind.PERCENT],
        default=DepositKind.NONE,
    )
    deposit_value = price_field(_("sum"), default=Decimal(0))
    deposit_from = models.PositiveSmallIntegerField(
        _("smallest party that pays a deposit"),
        default=1,
        validators=[MinValueValidator(1), MaxValueValidator(1000)],
    )

    class Meta:
        default_permissions = ()

    @property
    def deposit(self) -> FixedDeposit:
        return FixedDeposit(str(self.deposit_kind), self.deposit_value, self.deposit_from)
