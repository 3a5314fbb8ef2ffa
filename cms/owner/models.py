"""A festival's page: its words and pictures, with Wagtail's drafts, previews and revisions.

Guests are never served from here. Publishing writes the copy down to the festival.
"""

from dataclasses import replace
from typing import Any

from django.db import models
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy as _
from wagtail.fields import StreamField
from wagtail.models import Page, PagePermissionTester

from cms.guest.previews import preview_page
from cms.owner.blocks import Sections, paired, stored
from cms.owner.forms.page import page_panels
from festivals.catalog import catalog_of
from festivals.copy import Copy
from festivals.models import Festival
from festivals.text import Text
from tenants.context import current_restaurant
from tenants.versions import refresh_restaurant
from tenants.visibility import limited_to


class Theme(models.TextChoices):
    LANTERN = "lantern", _("Lantern: red and gold")
    JADE = "jade", _("Jade: green and ivory")
    INK = "ink", _("Ink: brush and rice paper")


class _FixedInPlace(PagePermissionTester):
    """A page comes and goes with its festival, and has no place in a tree to change."""

    def _never(self, *args: Any, **kwargs: Any) -> bool:
        return False

    can_add_subpage = can_delete = can_move = can_copy = can_reorder_children = _never
    can_set_view_restrictions = can_lock = _never

    def can_unpublish(self) -> bool:
        """Wagtail refuses while a version is scheduled. Taking the page down calls that off."""
        return bool(self.page.live and self.can_publish())


class FestivalPage(Page, models.Model):  # type: ignore[django-manager-missing]
    festival = models.OneToOneField(Festival, models.PROTECT, related_name="page")
    theme = models.CharField(_("theme"), max_length=8, choices=Theme, default=Theme.LANTERN)
    headline = models.CharField(_("headline in English"), max_length=120)
    headline_zh = models.CharField(_("headline in Chinese"), max_length=60, blank=True)
    intro = models.TextField(_("welcome in English"), max_length=400, blank=True)
    intro_zh = models.TextField(_("welcome in Chinese"), max_length=200, blank=True)
    hero = models.ForeignKey(
        "wagtailimages.Image",
        models.SET_NULL,
        "+",
        verbose_name=_("main photo"),
        help_text=_("It is also shown when the link is shared. The page looks well without one."),
        null=True,
        blank=True,
    )
    sections = StreamField(Sections(), verbose_name=_("sections"), blank=True)

    edit_handler = page_panels()
    is_creatable = False
    subpage_types: list[str] = []

    class Meta:
        verbose_name = _("festival page")

    @classmethod
    def start(cls, festival: Festival, copy: Copy) -> FestivalPage:
        """Give a festival its page, as a first draft."""
        page = cls(
            festival=festival,
            title=str(festival.title),
            slug=f"festival-{festival.pk}",
            live=False,
            theme=copy.theme,
            hero_id=copy.hero,
            sections=[{"type": block.type, "value": stored(block)} for block in copy.blocks],
            **paired("headline", copy.headline or festival.title),
            **paired("intro", copy.intro),
        )
        # The lock makes two new pages take turns for their place in the tree.
        with limited_to(None):
            Page.objects.select_for_update().get(depth=1).add_child(instance=page)
        page.save_revision(log_action=True, clean=False)  # a copied draft may be unfinished
        return page

    def as_copy(self) -> Copy:
        return Copy(
            theme=self.theme,
            headline=Text(self.headline, self.headline_zh),
            intro=Text(self.intro, self.intro_zh),
            hero=self.hero_id,
            blocks=[section.block.as_copy(section.value) for section in self.sections],
        )

    def serve_preview(self, request: HttpRequest, mode_name: str) -> HttpResponse:
        refresh_restaurant()
        return preview_page(request, replace(catalog_of(self.festival_id), copy=self.as_copy()))

    def get_url_parts(self, request: HttpRequest | None = None) -> tuple[None, str, str]:
        return None, current_restaurant().url(""), f"/{self.festival.slug}/"

    def get_admin_display_title(self) -> str:
        return self.festival.title.for_staff()

    def permissions_for_user(self, user: Any) -> PagePermissionTester:
        return _FixedInPlace(user, self)
