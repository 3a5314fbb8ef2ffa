from django.urls import path

from webmcp import views

app_name = "webmcp"

urlpatterns = [
    path("<slug:festival>/tools/<str:name>", views.call_tool, name="call"),
    path("<slug:festival>/tools/", views.list_tools, name="tools"),
    path("<slug:festival>/mcp", views.mcp, name="mcp"),
    path("<slug:festival>/mcp/", views.mcp),
    path("<slug:festival>/llms.txt", views.llms, name="llms"),
    path("llms.txt", views.llms),
    path("mcp", views.mcp),
    path("mcp/", views.mcp),
]

of_the_platform = [
    path("tools/<str:name>", views.call_tool),
    path("tools/", views.list_tools),
    path("mcp", views.mcp),
    path("mcp/", views.mcp),
]
