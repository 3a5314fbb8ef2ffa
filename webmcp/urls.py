from django.urls import path

from webmcp import views

app_name = "webmcp"

urlpatterns = [
    path("<slug:festival>/tools/<str:name>", views.call_tool, name="call"),
    path("<slug:festival>/tools/", views.list_tools, name="tools"),
    path("<slug:festival>/mcp", views.mcp, name="mcp"),
    path("<slug:festival>/llms.txt", views.llms, name="llms"),
    path("llms.txt", views.llms),
]
