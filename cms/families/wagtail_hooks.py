from django.urls import URLResolver, include, path, reverse
from django.utils.translation import gettext_lazy as _
from wagtail import hooks

from cms.families.views import invitations, records
from cms.staff.access import GuardedMenuItem
from cms.staff.roles import EDIT_FESTIVALS, WORK_DESK


@hooks.register("register_admin_urls")
def urls() -> list[URLResolver]:
    patterns = [
        path("families/", records.find, name="find"),
        path("families/<int:pk>/", records.page, name="family"),
        path("families/<int:pk>/merge/", records.merge, name="merge"),
        path("invitations/", invitations.answers, name="answers"),
        path("invitations/new/", invitations.choose, name="invite"),
    ]
    return [path("", include((patterns, "families")))]


@hooks.register("register_admin_menu_item")
def families_item() -> GuardedMenuItem:
    url = reverse("families:find")
    return GuardedMenuItem(
        _("Families"), url, name="families", permission=WORK_DESK, icon_name="group", order=42
    )


@hooks.register("register_admin_menu_item")
def invitations_item() -> GuardedMenuItem:
    url = reverse("families:answers")
    return GuardedMenuItem(
        _("Invitations"), url, name="invite", permission=EDIT_FESTIVALS, icon_name="mail", order=44
    )
