"""What a manager needs of Wagtail's own permissions, to edit pages, set menus and photos."""

from django.contrib.auth.models import Permission
from wagtail.models import Collection, GroupCollectionPermission, GroupPagePermission, Page, Site

from cms.staff.roles import Role, allow, groups_from
from tenants.models import Restaurant
from tenants.onboarding import step


@step
def let_managers_edit(restaurant: Restaurant, owner_email: str) -> None:
    # Wagtail's migrations make a site on localhost with a welcome page. Hosts are ours to route.
    Site.objects.all().delete()
    Page.objects.filter(depth=2).exact_type(Page).delete()

    # Not `delete`: Wagtail's own screens for that know nothing of reservations.
    allow(Role.MANAGER, *(f"festivals.{verb}_setmenu" for verb in ("add", "change", "publish")))
    pages, photos = Page.get_first_root_node(), Collection.get_first_root_node()
    on_pages = _permissions("wagtailcore", "change_page", "publish_page")
    on_photos = _permissions("wagtailimages", "add_image", "change_image", "choose_image")
    for group in groups_from(Role.MANAGER):
        for each in on_pages:
            GroupPagePermission.objects.get_or_create(group=group, page=pages, permission=each)
        for each in on_photos:
            GroupCollectionPermission.objects.get_or_create(
                group=group, collection=photos, permission=each
            )


def _permissions(app: str, *codenames: str) -> list[Permission]:
    return list(Permission.objects.filter(content_type__app_label=app, codename__in=codenames))
