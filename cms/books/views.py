from decimal import Decimal
from tempfile import TemporaryFile
from typing import Any

from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.timezone import localdate
from django.utils.translation import get_language

from booking.spreadsheets import uploads
from booking.spreadsheets.exporting import write_csv, write_excel
from booking.spreadsheets.facts import in_words
from booking.spreadsheets.models import Upload
from booking.spreadsheets.reader.sheets import MOST_BYTES
from booking.spreadsheets.reader.workbook import MOST_ROWS
from cms.books.families_form import FamiliesForm
from cms.books.forms import AnswersForm, UploadForm
from cms.staff.access import actor_of, requires
from cms.staff.roles import OVERRIDE_RULES, VIEW_REPORTS
from festivals.catalog import Catalog, catalog_of
from festivals.models import Festival

State = Upload.State


@requires(VIEW_REPORTS)
def books(request: HttpRequest) -> HttpResponse:
    sent = (request.POST, request.FILES) if request.method == "POST" else ()
    form = UploadForm(*sent)
    if form.is_valid():
        return _begin(request, form)
    limits = {"megabytes": MOST_BYTES >> 20, "most_rows": f"{MOST_ROWS:,}"}
    context = {"form": form, "festivals": Festival.objects.all()}
    return render(request, "books/books.html", context | limits)


@requires(OVERRIDE_RULES)
def families(request: HttpRequest) -> HttpResponse:
    form = FamiliesForm(*((request.POST, request.FILES) if request.method == "POST" else ()))
    if form.is_valid():
        return _begin(request, form)
    return render(request, "books/families.html", {"form": form})


def _begin(request: HttpRequest, form: UploadForm) -> HttpResponse:
    upload = Upload(
        festival=form.cleaned_data["festival"],
        year=form.cleaned_data.get("year"),
        name=form.cleaned_data["file"].name,
        content=form.cleaned_data["file"].read(),
        by=actor_of(request).name,
        language=get_language() or "en",
    )
    uploads.begin(upload)
    return redirect("book_preview", upload.pk)


@requires(OVERRIDE_RULES)  # a book may carry reasons for setting rules aside
def preview(request: HttpRequest, pk: int) -> HttpResponse:
    upload = get_object_or_404(Upload.objects.defer("content"), pk=pk)
    form = AnswersForm(upload.preview.get("questions", []), request.POST or None)
    if form.is_valid():
        uploads.go_on(upload, form.answered(), agreed=request.POST.get("import", ""))
        return redirect("book_preview", pk)
    working = upload.state in (State.CHECKING, State.IMPORTING)
    if "progress" in request.GET:
        return HttpResponse(str(upload.percent) if working else "", "text/plain")
    catalog = catalog_of(upload.festival_id)
    context = {
        "upload": upload,
        "found": upload.preview,
        "asked": form.groups(),
        "festival": catalog.festival,
        "paid": catalog.money(Decimal(upload.preview.get("paid", 0))),
        "rows": [
            _in_words(catalog, row) for row in upload.preview.get("rows", []) if "date" in row
        ],
        "working": working,
    }
    return render(request, "books/preview.html", context)


def _in_words(catalog: Catalog, row: dict[str, Any]) -> dict[str, Any]:
    facts = {
        "date": f"{row['date']} {row.get('window') or row['sitting']}",
        "seating": row.get("seatingType") or "",
        "set": row.get("setId") or "",
        **{fact: row.get(fact, "") for fact in ("status", "phone", "paid")},
    }
    return row | {fact: in_words(catalog, fact, value) for fact, value in facts.items()}


@requires(VIEW_REPORTS)
def export(request: HttpRequest, pk: int, kind: str) -> FileResponse:
    festival = get_object_or_404(Festival, pk=pk)
    file = TemporaryFile()  # noqa: SIM115  the response closes it
    (write_csv if kind == "csv" else write_excel)(catalog_of(festival.pk), file)
    file.seek(0)
    return FileResponse(file, as_attachment=True, filename=f"{festival.slug}-{localdate()}.{kind}")
