"""The form of an offer."""

from decimal import Decimal
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy as _

from cms.owner.forms.base import EditForm
from cms.owner.forms.fields import Ticks
from cms.owner.forms.parts import PartForm
from festivals.models import AddOn, Offer
from festivals.offers import Benefit, Goods
from festivals.typed import names_currency, plain
from tenants.context import current_restaurant


class OfferForm(PartForm):
    most = 20
    goods = forms.MultipleChoiceField(
        label=_("It is for"), choices=Goods.choices, widget=forms.CheckboxSelectMultiple
    )
    excluded_days = Ticks(_("Not on these days"))
    excluded_sets = Ticks(_("Not with these sets"))
    layout = [
        ("", ["name name_zh", "benefit value", "gift", "per_table", "goods"]),
        (_("Who gets it"), ["code", "condition condition_zh", "book_by book_by_time"]),
        (
            _("Limits, if any"),
            ["min_spend most_uses", "excluded_days", "excluded_sets", "on_sale", "key"],
        ),
    ]

    class Meta(EditForm.Meta):
        model = Offer
        exclude = ["festival"]
        help_texts = {
            "name": _("Guests see it on the page and on their bill, such as “Early bird”."),
            "gift": _("It is added to the order. If the guest orders it anyway, theirs is free."),
            "per_table": _("Otherwise a booking gets it once."),
            "code": _("An offer with a code is not shown on your page. Leave empty for everyone."),
            "condition": _("Such as “Pay with a Maybank card”. Guests choose it; staff check it."),
            "book_by_time": _("Leave empty for the end of that day."),
            "most_uses": _("A hold counts until it lapses or is cancelled."),
            "on_sale": _("If you change or stop an offer, bookings keep it as they had it."),
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        festival, fields = self.instance.festival, self.fields
        fields["value"].required = False
        self.initial["value"] = self.instance.value or None
        gift: Any = fields["gift"]
        gift.queryset = AddOn.with_takeaway.filter(festival=festival)
        gift.label_from_instance = lambda row: row.title.for_staff()
        fields["excluded_days"].among(festival.days.all())  # type: ignore[attr-defined]
        fields["excluded_sets"].among(festival.menus.all())  # type: ignore[attr-defined]

    def clean_code(self) -> str:
        code = "".join(plain(self.cleaned_data["code"]).split()).upper()
        if code and self.siblings.filter(code=code).exclude(pk=self.instance.pk).exists():
            raise ValidationError(_("Another offer of this festival has this code."))
        return code

    def clean(self) -> dict[str, Any]:
        values = super().clean()
        benefit = values.get("benefit")
        if benefit == Benefit.ADD_ON:
            self.errors.pop("value", None)
            values["value"] = Decimal(0)
            if not values.get("gift"):
                self.add_error("gift", _("Choose the add-on. If it is not here, add it first."))
        else:
            values["gift"] = None
            if benefit and "value" not in self.errors:
                self._check_value(values)
        if benefit == Benefit.PERCENT:
            values["per_table"] = False
        if values.get("book_by_time") is not None and values.get("book_by", True) is None:
            self.add_error("book_by", _("Give the day as well as the time."))
        return values

    def _check_value(self, values: dict[str, Any]) -> None:
        value, typed = values.get("value"), plain(self["value"].data or "")
        is_percent = values["benefit"] == Benefit.PERCENT
        if not value:
            self.add_error("value", _("Give a figure above 0."))
        elif is_percent and names_currency(typed, current_restaurant().currency):
            self.add_error("value", _("This is a sum. Choose “A sum off”."))
        elif not is_percent and typed.endswith("%"):
            self.add_error("value", _("This is a percentage. Choose “A percentage off”."))
        elif is_percent and value > 100:
            self.add_error("value", _("An offer cannot take off more than 100%."))
        elif {"benefit", "value"} & set(self.changed_data):
            whole = 100 if is_percent else max(values.get("min_spend") or 0, self._cheapest(values))
            if whole and value * 2 >= whole:
                doubt = _("This takes off half of the price or more. If you mean it, save again.")
                self.question("value", doubt)

    def _cheapest(self, values: dict[str, Any]) -> Decimal:
        """The least that a guest could spend and still have the offer."""
        festival, goods = self.instance.festival, values.get("goods", ())
        menus = festival.menus.exclude(pk__in=[m.pk for m in values.get("excluded_sets", ())])
        prices = []
        if Goods.SETS in goods:
            prices += [menu.price * (menu.size if menu.per_head else 1) for menu in menus]
        for takeaway, name in enumerate((Goods.ADD_ONS, Goods.TAKEAWAY)):
            things = AddOn.with_takeaway.filter(festival=festival, takeaway=bool(takeaway))
            prices += [thing.price for thing in things] if name in goods else []
        return min(prices, default=Decimal(0))
