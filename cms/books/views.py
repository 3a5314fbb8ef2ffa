import datetime as dt
from decimal import Decimal
from tempfile import TemporaryFile
from typing import Any

from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.timezone import localdate
from django.utils.translation import get_language

from booking.spreadsheets import uploads
from booking.spreadsheets.exporting import write_csv, write_excel
from booking.spreadsheets.models import Upload
from booking.spreadsheets.names import choices
from booking.spreadsheets.sheets import MOST_BYTES
from booking.spreadsheets.workbook import MOST_ROWS
from cms.books.forms import MeaningsForm, UploadForm
from cms.staff.access import actor_of, requires
from cms.staff.roles import OVERRIDE_RULES, VIEW_REPORTS
from festivals.catalog import Catalog, catalog_of
from festivals.models import Festival
from festivals.text import date_text

State = Upload.State


@requires(VIEW_REPORTS)
def books(request: HttpRequest) -> HttpResponse:
    sent = (request.POST, request.FILES) if request.method == "POST" else ()
    form = UploadForm(*sent)
    if form.is_valid():
        upload = Upload(
            festival=form.cleaned_data["festival"],
            name=form.cleaned_data["file"].name,
            content=form.cleaned_data["file"].read(),
            by=actor_of(request).name,
            language=get_language() or "en",
        )
        uploads.begin(upload)
        return redirect("book_preview", upload.pk)
    limits = {"megabytes": MOST_BYTES >> 20, "most_rows": f"{MOST_ROWS:,}"}
    context = {"form": form, "festivals": Festival.objects.all()}
    return render(request, "books/books.html", context | limits)


@requires(OVERRIDE_RULES)  # a book may carry reasons for setting rules aside
def preview(request: HttpRequest, pk: int) -> HttpResponse:
    upload = get_object_or_404(Upload.objects.defer("content"), pk=pk)
    form = MeaningsForm(upload, request.POST or None)
    if form.is_valid():
        state = State.IMPORTING if "import" in request.POST else State.CHECKING
        uploads.go_on(upload, state, form.meanings())
        return redirect("book_preview", pk)
    working = upload.state in (State.CHECKING, State.IMPORTING)
    if "progress" in request.GET:
        return HttpResponse(str(upload.percent) if working else "", "text/plain")
    catalog = catalog_of(upload.festival_id)
    context = {
        "upload": upload,
        "found": upload.preview,
        "form": form,
        "festival": catalog.festival,
        "paid": catalog.money(Decimal(upload.preview.get("paid", 0))),
        "rows": [
            _in_words(catalog, row) for row in upload.preview.get("rows", []) if "date" in row
        ],
        "working": working,
    }
    return render(request, "books/preview.html", context)


def _in_words(catalog: Catalog, row: dict[str, Any]) -> dict[str, Any]:
    columns = {"sitting": "sitting", "seatingType": "seating", "setId": "set", "status": "status"}
    titles = {
        name: choices(catalog, column).get(row.get(name, "")) for name, column in columns.items()
    }
    words = {name: title.for_staff() for name, title in titles.items() if title}
    return row | words | {"date": date_text(dt.date.fromisoformat(row["date"])).for_staff()}


@requires(VIEW_REPORTS)
def export(request: HttpRequest, pk: int, kind: str) -> FileResponse:
    festival = get_object_or_404(Festival, pk=pk)
    file = TemporaryFile()  # noqa: SIM115  the response closes it
    (write_csv if kind == "csv" else write_excel)(catalog_of(festival.pk), file)
    file.seek(0)
    return FileResponse(file, as_attachment=True, filename=f"{festival.slug}-{localdate()}.{kind}")
