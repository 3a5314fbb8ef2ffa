from typing import Any

from django import template

from booking.actions.look_elsewhere import Opening, openings
from booking.actors import GUEST
from cms.guest.order_fields import link_query
from cms.guest.order_form import OrderForm
from cms.guest.pages import page_path
from festivals.refusals import Code

register = template.Library()


@register.inclusion_tag("guest/parts/sister_outlets.html")
def sister_outlets(form: OrderForm) -> dict[str, Any]:
    """Where else a new booking could go, when its own sitting is full."""
    why = form.objection
    full = why and why.code == Code.SOLD_OUT and why.field == "sitting" and not form.reservation
    found = openings(form.catalog, form.order(), actor=GUEST) if full else []
    return {"openings": [(each, _link(form, each)) for each in found]}


def _link(form: OrderForm, opening: Opening) -> str:
    typed = form.typed.copy()
    typed["sitting"] = opening.when.sitting.key
    for name in list(typed):
        if not opening.quote and name not in ("date", "sitting", "partySize"):
            del typed[name]
    return f"{page_path(opening.catalog)}book/?{link_query(opening.catalog, typed)}"
