"""The routes that come before Wagtail's, as they replace its own or need nobody signed in."""

from django.urls import path
from django.views.decorators.cache import never_cache
from wagtail.admin.auth import require_admin_access

from cms.staff.views.account import Account
from cms.staff.views.signin import ChoosePassword, SignIn

urlpatterns = [
    path("login/", SignIn.as_view()),
    path("welcome/<uidb64>/<token>/", ChoosePassword.as_view()),
    path("account/", never_cache(require_admin_access(Account.as_view()))),
]
