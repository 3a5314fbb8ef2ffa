"""What is sold: set menus, add-ons and takeaway."""

from decimal import Decimal
from typing import Any, ClassVar

from django.contrib.contenttypes.fields import GenericRelation
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy as _
from modelcluster.fields import ParentalKey
from modelcluster.models import ClusterableModel
from wagtail import hooks
from wagtail.models import DraftStateMixin, Orderable, PreviewableMixin, RevisionMixin

from festivals.models.festival import Day, Festival
from festivals.models.fields import Described, key_field, price_field
from festivals.prices import Basis, cents
from festivals.sets import ServedSet
from festivals.text import Text


class Priced(Described):
    key = key_field()
    price = price_field(_("price"))
    basis = models.CharField(_("quoted as"), max_length=4, choices=Basis, default=Basis.PLUS_PLUS)

    class Meta:
        abstract = True


class SetMenu(DraftStateMixin, RevisionMixin, PreviewableMixin, ClusterableModel, Priced):
    festival = models.ForeignKey(Festival, models.CASCADE, "menus", verbose_name=_("festival"))
    per_head = models.BooleanField(_("the price is for each guest"), default=False)
    size = models.PositiveSmallIntegerField(
        _("guests"),
        default=10,
        validators=[MinValueValidator(1), MaxValueValidator(100)],
        help_text=_("For a set priced by the guest, the fewest who may order it."),
    )
    extra_chairs = models.PositiveSmallIntegerField(
        _("extra chairs allowed at a table"), default=2, validators=[MaxValueValidator(20)]
    )
    extra_guest_price = price_field(
        _("price of an extra chair"),
        null=True,
        blank=True,
        help_text=_("Leave empty to charge the set's price per guest."),
    )
    dietary = models.JSONField(_("dietary tags"), default=list, blank=True)
    allergens = models.JSONField(_("allergens"), null=True, blank=True)  # null: not recorded
    child_price = price_field(
        _("price for a child"),
        null=True,
        blank=True,
        help_text=_("For a set priced by the guest. Leave empty if children pay the same."),
    )
    child_up_to = models.PositiveSmallIntegerField(
        _("oldest age of a child"),
        null=True,
        blank=True,
        validators=[MinValueValidator(1), MaxValueValidator(17)],
    )
    only_listed_days = models.BooleanField(_("sold only on the days listed"), default=False)

    _revisions = GenericRelation("wagtailcore.Revision", related_query_name="set_menu")

    class Meta:
        verbose_name = _("set menu")
        verbose_name_plural = _("set menus")
        ordering = ["size", "price", "key"]
        constraints = [
            models.UniqueConstraint(
                fields=["festival", "key"],
                name="one_menu_a_key",
                violation_error_message=_("Another set of this festival has this short code."),
            ),
            models.CheckConstraint(
                name="menu_is_priced", condition=models.Q(price__gte=0, size__gte=1)
            ),
        ]

    def serve_preview(self, request: HttpRequest, mode_name: str) -> HttpResponse:
        """The guest's page lies in a layer above, which hooks itself in."""
        [render] = hooks.get_hooks("preview_set_menu")
        return render(request, self)

    def served(self, price: Decimal | None = None) -> ServedSet:
        """This set at its usual price, or at a day's."""
        price = self.price if price is None else price
        extra = price / self.size if self.extra_guest_price is None else self.extra_guest_price
        child = self.child_price if self.per_head else None
        return ServedSet(
            menu_id=self.pk or 0,
            key=self.key,
            title=self.title,
            per_head=self.per_head,
            size=self.size,
            extra_chairs=self.extra_chairs,
            price=cents(price),
            extra_guest_price=cents(extra),
            basis=str(self.basis),
            courses=tuple(course.title for course in self.courses.all()),
            dietary=tuple(self.dietary),
            child_price=None if child is None else cents(min(child, price)),
        )


class Course(Orderable, models.Model):
    menu = ParentalKey(SetMenu, related_name="courses")
    name = models.CharField(_("dish in English"), max_length=120)
    name_zh = models.CharField(_("dish in Chinese"), max_length=60, blank=True)

    @property
    def title(self) -> Text:
        return Text(self.name, self.name_zh)


class MenuDay(Orderable, models.Model):
    """A day on which a set is sold, perhaps at another price."""

    menu = ParentalKey(SetMenu, related_name="days")
    day = models.ForeignKey(Day, models.CASCADE, "+", verbose_name=_("day"))
    price = price_field(_("price on this day"), null=True, blank=True)


class _AddOns(models.Manager["AddOn"]):
    def get_queryset(self) -> models.QuerySet[AddOn]:
        return super().get_queryset().filter(takeaway=self.model is not AddOn)


class AddOn(Priced):
    """Its row is locked like a slot, and its stock is changed only under that lock."""

    festival = models.ForeignKey(Festival, models.CASCADE, "add_ons", verbose_name=_("festival"))
    stock = models.PositiveIntegerField(
        _("how many there are for the whole festival"),
        null=True,
        blank=True,
        help_text=_("Leave empty for no limit."),
    )
    per_day = models.PositiveIntegerField(
        _("how many there are on each day"),
        null=True,
        blank=True,
        help_text=_("Leave empty for no limit."),
    )
    takeaway = models.BooleanField(default=False, editable=False)
    tax_rate = models.DecimalField(
        _("its own tax, %"),
        max_digits=5,
        decimal_places=2,
        null=True,
        blank=True,
        validators=[MinValueValidator(Decimal(0)), MaxValueValidator(Decimal(100))],
        help_text=_("Leave empty for the tax on food. Malaysia takes 8% on corkage and drinks."),
    )
    on_sale = models.BooleanField(_("on sale"), default=True)

    objects = _AddOns()
    with_takeaway: ClassVar[models.Manager[AddOn]] = models.Manager()

    class Meta:
        verbose_name = _("add-on")
        verbose_name_plural = _("add-ons")
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(
                fields=["festival", "takeaway", "key"], name="one_add_on_a_key"
            ),
            models.CheckConstraint(name="add_on_is_priced", condition=models.Q(price__gte=0)),
        ]


class TakeawayItem(AddOn):
    """It shares the add-ons' table, and with that their stock, bill lines and kitchen counts."""

    class Meta:
        proxy = True
        default_permissions = ()

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.takeaway = True
        super().save(*args, **kwargs)
