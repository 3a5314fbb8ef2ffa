"""The editor of a set menu."""

from collections.abc import Mapping
from decimal import Decimal
from string import ascii_lowercase
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.text import capfirst
from django.utils.translation import gettext_lazy as _
from wagtail.admin.panels import FieldPanel, FieldRowPanel, MultiFieldPanel, ObjectList

from booking.editing.objections import place_name
from cms.owner.comparing import ComparedPanel
from cms.owner.dishes import Unpaired, dishes_text, read_dishes
from cms.owner.forms.base import Keyed
from cms.owner.forms.fields import formfield_for
from cms.owner.naming import unused
from festivals.allergens import ALLERGENS, RULED_OUT_BY
from festivals.dietary import DIETARY_CHOICES
from festivals.models import Course, Day, MenuDay
from festivals.text import Text

MOST_DISHES = 30


class Dishes(forms.CharField):
    widget = forms.Textarea(attrs={"rows": 10})

    def clean(self, value: Any) -> list[Text]:
        try:
            dishes = read_dishes(super().clean(value))
        except Unpaired as lines:
            message = _(
                "From “%(first)s” on, the lines in English (%(english)d) and in Chinese "
                "(%(chinese)d) do not pair up. Delete any heading, or put each dish on one line, "
                "with | between its English and its Chinese."
            )
            raise ValidationError(message, params=vars(lines)) from None
        if len(dishes) > MOST_DISHES:
            raise ValidationError(_("A set has at most %(most)d dishes.") % {"most": MOST_DISHES})
        for dish in dishes:
            if len(dish.en) > 120 or len(dish.zh) > 60:
                message = _("“%(dish)s…” is too long. Put each dish on a line of its own.")
                raise ValidationError(message % {"dish": str(dish)[:30]})
        return dishes


class DaysWidget(forms.Widget):
    """A tick and a price for each day. Its value is each ticked day's price, by the day's id."""

    template_name = "owner/widgets/days.html"
    days: list[Day] = []

    def value_from_datadict(self, data: Mapping[str, Any], files: Any, name: str) -> dict[int, str]:
        ticked = (day.pk for day in self.days if f"{name}-{day.pk}" in data)
        return {pk: data.get(f"{name}-{pk}-price", "") for pk in ticked}

    def id_for_label(self, id_: str) -> str:
        return ""

    def format_value(self, value: Any) -> Any:
        prices = {pk: "" if p is None else str(p) for pk, p in (value or {}).items()}
        return [(str(d.pk), place_name(d), d.pk in prices, prices.get(d.pk, "")) for d in self.days]


class DayPrices(forms.Field):
    widget = DaysWidget

    def to_python(self, value: Any) -> dict[int, Decimal | None]:
        if self.widget.days and not value:
            raise ValidationError(_("Tick at least one day."))
        model_field, prices = MenuDay._meta.get_field("price"), {}
        field: Any = formfield_for(model_field)
        for day in (day for day in self.widget.days if day.pk in value):
            try:
                prices[day.pk] = field.clean(value[day.pk])
                model_field.run_validators(prices[day.pk])
            except ValidationError as error:
                raise ValidationError(f"{day.title.for_staff()}: {error.messages[0]}") from None
        return prices


class Allergens(forms.MultipleChoiceField):
    """With nothing ticked they are not recorded, which is not the same as there being none."""

    widget = forms.CheckboxSelectMultiple
    NONE = "none"

    def clean(self, value: Any) -> list[str] | None:
        ticked = super().clean(value)
        if self.NONE in ticked and len(ticked) > 1:
            raise ValidationError(_("Tick either some allergens, or that it has none of them."))
        return [key for key in ALLERGENS if key in ticked] if ticked else None


def _allergen_choices() -> list[tuple[str, str]]:
    named = [(key, capfirst(name.for_staff())) for key, name in ALLERGENS.items()]
    return [*named, (Allergens.NONE, str(_("We have checked, and it has none of these")))]


class MenuForm(Keyed):
    dishes = Dishes(
        label=_("Dishes"),
        required=False,
        max_length=10_000,
        help_text=_(
            "Type or paste one dish a line, in English and Chinese. "
            "Numbers and bullets are dropped, and the two languages are told apart for you."
        ),
    )
    dietary = forms.MultipleChoiceField(
        label=_("Dietary tags"),
        choices=DIETARY_CHOICES,
        widget=forms.CheckboxSelectMultiple,
        required=False,
        help_text=_("Tick only what is true of every dish."),
    )
    allergens = Allergens(
        label=_("It contains"),
        choices=_allergen_choices,
        required=False,
        help_text=_("With nothing ticked, guests are told that allergens are not recorded."),
    )
    sold_on = DayPrices(label=_("Sold on"), required=False)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        menu = self.instance
        self.days = list(Day.objects.filter(festival=menu.festival_id))
        self.fields["sold_on"].widget.days = self.days
        listed = {each.day_id: each.price for each in menu.days.all()}
        every_day = {} if menu.only_listed_days else dict.fromkeys(day.pk for day in self.days)
        self.initial["sold_on"] = every_day | listed
        self.initial["allergens"] = [Allergens.NONE] if menu.allergens == [] else menu.allergens
        self.initial["dishes"] = dishes_text(course.title for course in menu.courses.all())

    def clean(self) -> dict[str, Any]:
        values = super().clean()
        child, price = values.get("child_price"), values.get("price")
        if child is not None and not values.get("per_head"):
            self.add_error("child_price", _("Only a set priced by the guest has a child's price."))
        elif child is not None and price is not None and child > price:
            self.add_error("child_price", _("A child's price cannot be above an adult's."))
        for tag, label in DIETARY_CHOICES:
            ruled_out = RULED_OUT_BY.get(tag, set()) if tag in values.get("dietary", ()) else set()
            if ruled_out.intersection(values.get("allergens") or ()):
                message = _("A set with these cannot be tagged “%(tag)s”. Untick one or the other.")
                self.add_error("allergens", message % {"tag": label})
        return values

    def defer_required_fields(self) -> None:
        """A draft needs a name too, to be found again."""

    def suggested_key(self, taken: list[str]) -> str:
        if self.cleaned_data.get("per_head"):
            return unused("head", taken)
        keys = [f"{self.cleaned_data.get('size', 10)}{letter}" for letter in ascii_lowercase]
        return next((key for key in keys if unused(key, taken) == key), unused(keys[0], taken))

    def save(self, commit: bool = True) -> Any:
        menu, prices = self.instance, self.cleaned_data["sold_on"]
        menu.only_listed_days = len(prices) < len(self.days)
        listed = [pk for pk in prices if menu.only_listed_days or prices[pk] is not None]
        menu.days = [
            MenuDay(day_id=pk, price=prices[pk], sort_order=n) for n, pk in enumerate(listed)
        ]
        menu.courses = [
            Course(name=dish.en, name_zh=dish.zh, sort_order=n)
            for n, dish in enumerate(self.cleaned_data["dishes"])
        ]
        return super().save(commit)


def _row(*names: str) -> FieldRowPanel:
    return FieldRowPanel([FieldPanel(name) for name in names])


def menu_panels() -> ObjectList:
    price = [_row("price", "basis"), FieldPanel("size"), FieldPanel("per_head")]
    more = [FieldPanel(name) for name in ("description", "description_zh", "photo", "dietary")]
    return ObjectList(
        [
            MultiFieldPanel([_row("name", "name_zh"), *price], _("Name and price")),
            ComparedPanel("dishes", icon="list-ol"),
            MultiFieldPanel(more, _("Description and photo")),
            MultiFieldPanel(
                [_row("child_price", "child_up_to")], _("Children"), classname="collapsed"
            ),
            MultiFieldPanel([FieldPanel("allergens")], _("Allergens"), classname="collapsed"),
            MultiFieldPanel(
                [ComparedPanel("sold_on")], _("Days, and prices by day"), classname="collapsed"
            ),
            MultiFieldPanel(
                [_row("extra_chairs", "extra_guest_price"), FieldPanel("key")],
                _("Extra chairs and short code"),
                classname="collapsed",
            ),
        ],
        base_form_class=MenuForm,
    )
