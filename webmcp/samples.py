"""Input for each tool from the restaurant's own data, for the inspector to start from."""

from typing import Any

from booking.ordering.takeaway import windows_in_time
from booking.planning.planner import Party, plan
from festivals.catalog import Catalog
from festivals.refusals import Refusal


def sample_inputs(catalog: Catalog) -> dict[str, dict[str, Any]]:
    """Where something can be booked now, they describe it."""
    menus = list(catalog.menus.values())
    party = menus[-1].size if menus else 10
    try:
        options = plan(catalog, Party(party_size=party)).options
    except Refusal:
        options = []
    order: dict[str, Any] = {"partySize": party}
    if options:
        order |= options[0].as_json()
        del order["total"], order["tables"]
    elif menus and catalog.days:
        order |= {"setId": menus[-1].key, "date": max(catalog.days).isoformat()}

    def part(*names: str) -> dict[str, Any]:
        return {name: order[name] for name in names if name in order}

    questions = catalog.copy.questions
    basket: dict[str, Any] = {}
    if catalog.takeaway and (windows := windows_in_time(catalog)):
        basket = {"date": windows[-1].day.date.isoformat(), "window": windows[-1].sitting.key}
        basket["items"] = [{"id": next(iter(catalog.takeaway)), "quantity": 1}]
    return {
        **({"searchTakeaway": {"date": basket["date"]}, "orderTakeaway": basket} if basket else {}),
        "planBanquet": part("partySize", "date"),
        "searchSetMenus": part("partySize"),
        "getSetMenuDetails": part("setId"),
        "checkAvailability": part("date", "partySize"),
        "reserveTable": order,
        "joinWaitlist": order,
        "modifyReservation": {"partySize": party + 1},
        "getRestaurantInfo": {"question": questions[0].question.en} if questions else {},
        "openView": {"view": "booking"} | part("setId"),
    }
