from typing import Any

from django import template

from booking.desk.outlets import standings
from cms.staff.roles import VIEW_REPORTS
from festivals.catalog import Catalog
from festivals.sisters import sisters_of

register = template.Library()
register.filter("sisters", sisters_of)


@register.inclusion_tag("desk/outlets.html")
def all_outlets(catalog: Catalog, perms: Any) -> dict[str, Any]:
    return {"catalog": catalog, "rows": standings(catalog), "with_money": VIEW_REPORTS in perms}
