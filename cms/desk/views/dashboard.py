"""How the festival is selling."""

from django.http import HttpRequest, HttpResponse
from django.utils.timezone import localdate
from django.utils.translation import gettext as _

from booking.actors import Channel
from booking.desk.offer_results import offer_results
from booking.desk.overview import overview
from booking.models import Method
from cms.desk.charts import bars, fullness_grid, over_time, window_bars
from cms.desk.festival import chosen_catalog, screen
from cms.staff.access import requires
from cms.staff.roles import VIEW_REPORTS
from festivals.prices import ZERO


@requires(VIEW_REPORTS)
def dashboard(request: HttpRequest) -> HttpResponse:
    catalog = chosen_catalog(request)
    if catalog is None:
        return screen(request, "dashboard", None)
    figures, grid = overview(catalog), fullness_grid(catalog)
    columns, step = over_time(figures.by_day, localdate(timezone=catalog.outlet.zone))
    cells = [cell for _day, row in grid for cell in row if cell and not cell.sitting.closed]
    deposits = [(str(method.label), figures.received.get(method, ZERO)) for method in Method]
    deposits.append((_("Awaited from holds"), figures.awaited))
    if figures.incoming:
        deposits.append((_("Being checked"), figures.incoming))
    return screen(
        request,
        "dashboard",
        catalog,
        figures=figures,
        percent=100 * sum(c.used for c in cells) // max(1, sum(c.tables for c in cells)),
        received=sum(figures.received.values(), ZERO),
        with_tables=figures.tables or not catalog.takeaway_only,
        grid=grid,
        windows=window_bars(catalog),
        columns=columns,
        step=step,
        deposits=bars(deposits, catalog.money),
        sets=bars((title.for_staff(), n) for title, n in figures.tables_by_set.most_common()),
        takeaway=bars((title.for_staff(), n) for title, n in figures.takeaway.most_common()),
        offers=offer_results(catalog),
        channels=bars((str(Channel(key).label), n) for key, n in figures.by_channel.most_common()),
    )
