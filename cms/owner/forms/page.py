"""The editor of a festival's page."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _
from wagtail.admin.forms import WagtailAdminPageForm
from wagtail.admin.panels import FieldPanel, MultiFieldPanel, ObjectList, PublishingPanel

from cms.owner.checklist import obstacles
from cms.owner.forms.fields import Moment
from festivals.catalog import catalog_of
from tenants.versions import refresh_restaurant


class PageForm(WagtailAdminPageForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for name in self.fields.keys() & {"go_live_at", "expire_at"}:
            # Wagtail's own calendar covers the dialog's button, and the browser's suits a phone.
            self.fields[name] = Moment(label=self.fields[name].label, required=False)

    def clean(self) -> dict[str, Any]:
        # A page that is up can always be corrected, even after its festival is over.
        if "action-publish" in self.data:
            refresh_restaurant()
            catalog = catalog_of(self.instance.festival_id)
            for item in [] if catalog.festival.published else obstacles(catalog):
                self.add_error(None, item.advice)
        return super().clean()


def page_panels() -> ObjectList:
    welcome = [FieldPanel(name) for name in ("headline", "headline_zh", "intro", "intro_zh")]
    themes = forms.RadioSelect(attrs={"class": "owner-themes"})
    return ObjectList(
        [
            MultiFieldPanel(welcome, heading=_("Welcome")),
            MultiFieldPanel([FieldPanel("theme", widget=themes), FieldPanel("hero")], _("Look")),
            FieldPanel("sections", help_text=_("These follow your menus and days on the page.")),
            PublishingPanel(),
        ],
        base_form_class=PageForm,
    )
