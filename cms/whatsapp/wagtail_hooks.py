from django.urls import URLResolver, include, path, reverse
from django.utils.translation import gettext_lazy as _
from wagtail import hooks

from cms.staff.access import GuardedMenuItem
from cms.staff.roles import MANAGE_RESTAURANT, WORK_DESK
from cms.whatsapp import connecting, sending


@hooks.register("register_admin_urls")
def urls() -> list[URLResolver]:
    patterns = [
        path("", connecting.account, name="account"),
        path("check/", connecting.check, name="check"),
        path("disconnect/", connecting.leave, name="disconnect"),
        path("to-send/", sending.waiting, name="to_send"),
        path("reservations/<int:pk>/send/<str:notice>/", sending.send, name="send"),
        path("reservations/<int:pk>/told/<str:notice>/", sending.told, name="told"),
        path("messages/<int:pk>/put-back/", sending.unsent, name="put_back"),
        path("replies/<int:pk>/done/", sending.answered, name="answered"),
    ]
    return [path("whatsapp/", include((patterns, "whatsapp")))]


@hooks.register("register_admin_menu_item")
def to_send_item() -> GuardedMenuItem:
    return GuardedMenuItem(
        _("To send"),
        reverse("whatsapp:to_send"),
        name="to-send",
        permission=WORK_DESK,
        icon_name="mail",
        order=45,
    )


@hooks.register("register_admin_menu_item")
def account_item() -> GuardedMenuItem:
    return GuardedMenuItem(
        "WhatsApp",
        reverse("whatsapp:account"),
        name="whatsapp",
        permission=MANAGE_RESTAURANT,
        icon_name="comment",
        order=860,
    )
