from django.urls import URLPattern, path, reverse
from django.utils.translation import gettext_lazy as _
from wagtail import hooks

from cms.books import views
from cms.staff.access import GuardedMenuItem
from cms.staff.roles import VIEW_REPORTS


@hooks.register("register_admin_urls")
def urls() -> list[URLPattern]:
    return [
        path("books/", views.books, name="books"),
        path("books/families/", views.families, name="family_books"),
        path("books/import/<int:pk>/", views.preview, name="book_preview"),
        path("books/export/<int:pk>.xlsx", views.export, {"kind": "xlsx"}, name="book_export"),
        path("books/export/<int:pk>.csv", views.export, {"kind": "csv"}, name="book_export"),
    ]


@hooks.register("register_admin_menu_item")
def menu_item() -> GuardedMenuItem:
    return GuardedMenuItem(
        _("Import and export"),
        reverse("books"),
        name="books",
        permission=VIEW_REPORTS,
        icon_name="table",
        order=300,
    )
