"""Telling guests: the link, its QR code and a poster."""

from io import BytesIO
from typing import Any
from urllib.parse import quote

import segno
from django.http import FileResponse, HttpRequest

from booking.guests.links import page_url
from cms.guest.showcase import home_context, share_image
from cms.owner.checklist import checklist
from cms.owner.views.screens import FestivalScreen, fresh_catalog
from festivals.catalog import Catalog


def _code(catalog: Catalog) -> segno.QRCode:
    return segno.make_qr(page_url(catalog), error="q")


def qr_code(request: HttpRequest, festival_id: int) -> FileResponse:
    catalog, file = fresh_catalog(festival_id), BytesIO()
    _code(catalog).save(file, kind="png", scale=24)
    file.seek(0)
    return FileResponse(file, as_attachment=True, filename=f"{catalog.festival.slug}-qr.png")


class Share(FestivalScreen):
    tab = "share"
    template_name = "owner/share.html"

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        catalog, link = self.catalog, page_url(self.catalog)
        message = f"{catalog.restaurant_title}\n{catalog.festival.title}\n{link}"
        return super().get_context_data(
            link=link,
            undone=[item for item in checklist(catalog) if not item.done],
            whatsapp=f"https://wa.me/?text={quote(message)}",
            qr=_code(catalog).svg_data_uri(light="white"),
            picture=share_image(catalog, catalog.copy.hero),
            **context,
        )


class Poster(Share):
    template_name = "owner/poster.html"

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        return super().get_context_data(**home_context(self.catalog, ()))
