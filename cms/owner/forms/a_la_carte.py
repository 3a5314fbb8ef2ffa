"""When à la carte tables are sold, and their deposit."""

from decimal import Decimal
from typing import Any

from django.utils.translation import gettext_lazy as _

from cms.owner.forms.base import EditForm
from cms.owner.forms.fields import Ticks
from festivals.models import ALaCarte
from festivals.terms import DepositKind
from festivals.typed import plain


class ALaCarteForm(EditForm):
    days = Ticks(_("On these days"))
    sittings = Ticks(_("At these sittings"))
    layout = [
        ("", ["days", "sittings"]),
        (_("Deposit"), ["deposit_kind deposit_value", "deposit_from"]),
    ]

    class Meta(EditForm.Meta):
        model = ALaCarte
        exclude = ["festival"]
        help_texts = {
            "deposit_from": _("A smaller party is confirmed at once, with nothing to pay.")
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        festival, fields = self.instance.festival, self.fields
        fields["deposit_value"].required = False
        fields["days"].among(festival.days.all())  # type: ignore[attr-defined]
        fields["sittings"].among(festival.sittings.all())  # type: ignore[attr-defined]
        if not self.instance.pk:
            self.initial["sittings"] = list(festival.sittings.all())

    def clean(self) -> dict[str, Any]:
        values = super().clean()
        if values.get("days") and not values.get("sittings"):
            self.add_error("sittings", _("Tick at least one sitting."))
        if "deposit_value" in self.errors:
            return values
        if values.get("deposit_kind") == DepositKind.NONE:
            values["deposit_value"] = Decimal(0)
        elif not values.get("deposit_value"):
            self.add_error("deposit_value", _("Give a figure above 0, or choose no deposit."))
        elif plain(self["deposit_value"].data).endswith("%"):
            self.add_error("deposit_value", _("Give a sum, since the bill is not known yet."))
        return values
