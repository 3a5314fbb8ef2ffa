"""Forms for a festival's takeaway: its items, its windows, and its notice and delivery."""

from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy as _

from booking.editing.windows import save_window
from cms.owner.forms.base import EditForm
from cms.owner.forms.fields import Ticks
from cms.owner.forms.parts import AddOnForm
from cms.owner.forms.terms import TAKEAWAY_TERMS
from festivals.countries import country_of
from festivals.models import Festival, TakeawayItem, Window
from festivals.postcodes import read_areas
from festivals.prices import Basis
from festivals.refusals import Refusal
from tenants.context import current_restaurant

MOST_WINDOWS = 24


class ItemForm(AddOnForm):
    basis = forms.ChoiceField(
        label=_("Quoted as"),
        choices=[(each.value, each.label) for each in (Basis.NETT, Basis.PLUS)],
        help_text=_("Takeaway bears no service charge."),
    )

    class Meta(AddOnForm.Meta):
        model = TakeawayItem
        exclude = ["festival", "stock"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if not self.instance.pk:
            self.initial["basis"] = Basis.NETT.value


class WindowForm(EditForm):
    days = Ticks(_("On these days"))
    layout = [("", ["starts ends", "most_orders", "days"])]

    class Meta(EditForm.Meta):
        model = Window
        fields = ["starts", "ends", "most_orders"]
        help_texts = {"starts": _("If the hours change, guests who have booked are told.")}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        window, days = self.instance, self.instance.festival.days.all()
        self.others = Window.objects.filter(festival=window.festival).exclude(pk=window.pk)
        self.fields["days"].among(days)  # type: ignore[attr-defined]
        # A new one starts on the days of the last, since most run on the same days.
        if like := window if window.pk else self.others.last():
            days = days.filter(sittings__sitting=like.pk, sittings__closed=False)
        self.initial["days"] = list(days)

    def clean(self) -> dict[str, Any]:
        values = super().clean()
        starts, ends = values.get("starts"), values.get("ends")
        if starts and self.others.filter(key=f"{starts:%H:%M}").exists():
            self.add_error("starts", _("Another window starts at this time."))
        if starts and ends and ends <= starts:
            self.add_error("ends", _("A window ends after it starts."))
        if self.others.count() >= MOST_WINDOWS:
            message = _("A festival has at most %(most)d of these.")
            self.add_error(None, message % {"most": MOST_WINDOWS})
        return values

    def save(self, commit: bool = True) -> Any:
        save_window(self.instance, list(self.cleaned_data["days"]))
        return self.instance


class TakeawayTermsForm(EditForm):
    delivery_postcodes = forms.CharField(
        label=_("Postcodes that you deliver to"),
        widget=forms.Textarea(attrs={"rows": 3}),
        max_length=10_000,
        required=False,
        help_text=_(
            "Such as 55100, or 50000-50490 for a run, or 47* for all that start with 47. "
            "Leave it empty if guests only collect."
        ),
    )
    layout = [("", ["notice_hours"]), (_("Delivery"), ["delivery_postcodes", "delivery_fee"])]

    class Meta(EditForm.Meta):
        model = Festival
        fields = TAKEAWAY_TERMS
        help_texts = {
            "notice_hours": _("Three days are 72 hours. The desk can take an order later."),
            "delivery_fee": _("The same for every order, with nothing added."),
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial["delivery_postcodes"] = ", ".join(self.instance.delivery_postcodes)

    def clean_delivery_postcodes(self) -> list[str]:
        country = country_of(current_restaurant().country)
        try:
            return read_areas(self.cleaned_data["delivery_postcodes"], country)
        except Refusal as refusal:
            raise ValidationError(refusal.message.for_staff()) from None
