"""The reconciliation report, on screen and for Excel."""

import datetime as dt
from io import BytesIO
from typing import Any

from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import FileResponse, HttpRequest, HttpResponseBase
from django.shortcuts import render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe
from xlsxwriter import Workbook

from booking.models import Company, LedgerEntry
from booking.payments.receipts import receipt_number
from booking.payments.report import Report, entries_between, reconcile
from cms.money.forms import PeriodForm
from cms.staff.access import requires
from cms.staff.roles import VIEW_REPORTS

USUAL_DAYS = 30
ON_A_PAGE = 40

_READ = (
    *("at", "kind", "method", "amount", "payment", "stripe_id", "by", "memo__note"),
    *("reservation__name", "reservation__reference"),
    *("reservation__festival", "reservation__day_sitting"),
    *("reservation__subtotal", "reservation__service", "reservation__tax"),
)


@requires(VIEW_REPORTS)
@require_safe
def report(request: HttpRequest) -> HttpResponseBase:
    today = timezone.localdate()
    usual = {"first": today - dt.timedelta(days=USUAL_DAYS - 1), "last": today}
    form = PeriodForm({name: request.GET.get(name) or day for name, day in usual.items()})
    context: dict[str, Any] = {"form": form}
    if form.is_valid():
        first, last = form.cleaned_data["first"], form.cleaned_data["last"]
        zone = timezone.get_current_timezone()
        summary = reconcile(first, last, zone)
        entries = (
            entries_between(first, last, zone)
            .select_related("reservation", "memo")
            .only(*_READ)
            .order_by("at", "id")
        )
        if "download" in request.GET:
            name = f"payments-{first}-{last}.xlsx"
            return FileResponse(_workbook(summary, entries), as_attachment=True, filename=name)
        pages = Paginator(entries if first == last else entries.none(), ON_A_PAGE)
        context |= {"report": summary, "entries": pages.get_page(request.GET.get("p"))}
    return render(request, "money/report.html", context)


def _workbook(summary: Report, entries: QuerySet[LedgerEntry]) -> BytesIO:
    by_day: list[list[Any]] = [
        [_("Day"), _("Method"), _("Received"), _("Refunded"), _("Disputed"), _("Net")],
        *(
            [line.date, line.method and str(line.method.label), *line.columns]
            for line in summary.days
        ),
        [_("Total"), "", *summary.total.columns],
    ]
    ledger: list[list[Any]] = [
        [
            *(_("Time"), _("Method"), _("Sum"), _("What"), _("Reference"), _("Name")),
            *(_("Receipt"), _("Stripe's reference"), _("Recorded by"), _("Note")),
            *(_("Outlet"), _("Day of the meal"), _("Company"), _("Registration number")),
            *(_("Tax number"), _("Their order number"), _("Currency")),
            *(_("Bill before service and tax"), _("Bill's service charge"), _("Bill's tax")),
        ]
    ]
    companies = Company.objects.filter(reservation__in=entries.values("reservation"))
    payers = {each.reservation_id: each for each in companies}
    for entry in entries.iterator():
        booking = entry.reservation
        payer = payers.get(booking.pk) or Company()
        ledger.append(
            [
                *(timezone.localtime(entry.at), entry.get_method_display(), entry.signed),
                *(entry.get_kind_display(), entry.reservation.reference, entry.reservation.name),
                receipt_number(entry.reservation.reference, entry.payment_id or entry.pk),
                *(entry.stripe_id, entry.by, entry.note),
                *(booking.catalog.outlet.title.for_staff(), booking.when.day.date),
                *(payer.name, payer.registration, payer.tax_number, payer.order_number),
                *(booking.catalog.currency, booking.subtotal, booking.service, booking.tax),
            ]
        )
    options = {"in_memory": True, "remove_timezone": True}
    with Workbook(content := BytesIO(), options) as book:
        bold, sums = book.add_format({"bold": True}), book.add_format({"num_format": "#,##0.00"})
        day = book.add_format({"num_format": "yyyy-mm-dd"})
        sheets = (_("By day"), by_day, "yyyy-mm-dd"), (_("Entries"), ledger, "yyyy-mm-dd hh:mm")
        for title, rows, times in sheets:
            sheet, when = book.add_worksheet(title), book.add_format({"num_format": times})
            sheet.set_column(0, len(rows[0]) - 1, 20)
            sheet.freeze_panes(1, 0)
            for y, row in enumerate(rows):
                for x, value in enumerate(row):
                    # `write` would take a name that starts with = for a formula.
                    write = sheet.write_string if isinstance(value, str) else sheet.write
                    form = day if type(value) is dt.date else sums if x else when
                    write(y, x, value, form if y else bold)
    content.seek(0)
    return content
