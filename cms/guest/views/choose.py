"""Help me choose: the planner that agents use, as a form."""

import json

from django.http import HttpRequest, HttpResponse
from django.views.decorators.gzip import gzip_page
from django.views.decorators.http import require_safe

from booking.ordering.inputs import parse_form
from booking.planning.planner import Option, Party, plan
from cms.guest.compromises import WHY, given_up
from cms.guest.forms import Form
from cms.guest.grid import days_to_come, short_date
from cms.guest.order_form import USUAL_PARTY
from cms.guest.pages import page, page_path, part, public_view
from cms.guest.showcase import why_not_selling
from cms.guest.summary import Choice, choice
from cms.order_fields import ADD_ON, add_ons_of
from festivals.catalog import Catalog
from festivals.dietary import DIETARY_TEXT
from festivals.prices import currency_sign
from festivals.refusals import Refusal
from festivals.text import Text


@require_safe
@gzip_page
@public_view
def choose(request: HttpRequest, catalog: Catalog) -> HttpResponse:
    if closed := why_not_selling(catalog):
        return page(request, "not_open", catalog, closed=closed)
    form, answer, wishes = Form(request.GET.copy()), "", {}
    if "partySize" not in form.typed:
        form.typed["partySize"] = str(USUAL_PARTY)
    else:
        try:
            party = _party(form, catalog.currency)
            wishes = party.model_dump(mode="json", by_alias=True, exclude_defaults=True)
            answer = _answer(catalog, party, for_assistant=form.typed.get("for") == "assistant")
        except Refusal as refusal:
            form.refusal = refusal
    days = [
        (date.isoformat(), f"{catalog.days[date].title} · {short_date(date).en}")
        for date in days_to_come(catalog)
    ]
    return page(
        request,
        "choose",
        catalog,
        status=form.status,
        form=form,
        answer=answer,
        days=days,
        currency=currency_sign(catalog.currency).strip(),
        diets=DIETARY_TEXT,
        ticked=form.typed.getlist("dietary"),
        selection=json.dumps(wishes),
    )


def _party(form: Form, currency: str) -> Party:
    values = form.values("partySize", "date", "sitting", "seatingType", "wheelchair", "children")
    values |= {"maxTotal": form.budget(currency), "dietary": form.typed.getlist("dietary")}
    return parse_form(Party, values | {"addOns": add_ons_of(form.typed)})


def _answer(catalog: Catalog, party: Party, *, for_assistant: bool) -> str:
    found = plan(catalog, party)
    choices: list[tuple[Choice, list[Text], list[Text]]]
    choices = [(_choice(catalog, party, o), [WHY[why] for why in o.why], []) for o in found.options]
    choices += [
        (_choice(catalog, party, way.option), [], given_up(catalog, party, way))
        for way in found.compromises
    ]
    return part(
        "answer",
        base=page_path(catalog),
        advice=found.advice,
        party=party.party_size,
        choices=choices,
        for_assistant=for_assistant,
    )


def _choice(catalog: Catalog, party: Party, option: Option) -> Choice:
    """Its link carries all that its total counts."""
    carried: dict[str, object] = {"partySize": party.party_size, "dietary": party.dietary}
    carried |= {"wheelchair": "on"} if party.wheelchair else {}
    carried |= {"children": party.children} if party.children else {}
    carried |= {ADD_ON + x.key: x.quantity for x in option.banquet.setting.diners.add_ons}
    return choice(catalog, option.as_json() | carried)
