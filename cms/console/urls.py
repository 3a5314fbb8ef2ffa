from typing import Any

from django.urls import URLPattern, path

from cms.console import sign_in, views


def guarded(route: str, view: sign_in.View, name: str, **arguments: Any) -> URLPattern:
    return path(route, sign_in.operators_only(view), arguments, name=name)


app_name = "console"
urlpatterns = [
    path("sign-in/", sign_in.password, name="sign_in"),
    path("sign-in/code/", sign_in.second_step, name="second_step"),
    path("sign-out/", sign_in.sign_out, name="sign_out"),
    path("welcome/<slug:uidb64>/<slug:token>/", sign_in.welcome, name="welcome"),
    guarded("", views.restaurants, "restaurants"),
    guarded("account/", sign_in.account, "account"),
    guarded("onboard/", views.onboard, "onboard"),
    guarded("r/<slug:slug>/", views.restaurant, "restaurant"),
    guarded("r/<slug:slug>/set-up/", views.set_up_again, "set_up_again"),
    guarded("r/<slug:slug>/suspend/", views.set_suspended, "suspend", suspended=True),
    guarded("r/<slug:slug>/resume/", views.set_suspended, "resume", suspended=False),
    guarded("r/<slug:slug>/jobs/retry/", views.retry_jobs, "retry_jobs"),
    guarded("r/<slug:slug>/jobs/<int:pk>/retry/", views.retry_jobs, "retry_job"),
    guarded("r/<slug:slug>/owner/", views.let_owner_in, "let_owner_in"),
    guarded("r/<slug:slug>/domains/", views.add_domain, "add_domain"),
    guarded("r/<slug:slug>/domains/<int:pk>/", views.change_domain, "change_domain"),
]
