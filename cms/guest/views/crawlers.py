"""What search engines ask for."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from booking.guests.links import page_url
from cms.guest.views.home import published
from tenants.context import current_restaurant


@require_safe
def robots(request: HttpRequest) -> HttpResponse:
    # Private pages are not listed: a crawler must be let in to read their `noindex`.
    lines = ["User-agent: *", "Disallow: /admin/"]
    lines += [f"Disallow: /*/{view}/?" for view in ("book", "days", "choose", "takeaway")]
    lines.append(f"Sitemap: {current_restaurant().url('/sitemap.xml')}")
    return HttpResponse("\n".join(lines) + "\n", content_type="text/plain")


@require_safe
def sitemap(request: HttpRequest) -> HttpResponse:
    urls = [
        page_url(catalog, rest)
        for catalog in published()
        for rest in ("", *(f"?set={key}" for key in catalog.menus))
    ]
    return render(request, "guest/sitemap.xml", {"urls": urls}, content_type="application/xml")
