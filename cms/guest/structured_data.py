"""schema.org descriptions of the page, for crawlers and agents."""

from decimal import Decimal
from typing import Any

from django.utils.safestring import SafeString

from booking.guests.links import page_url
from booking.messages.structured_data import script_json
from festivals.catalog import Catalog
from festivals.models import SetMenu

Thing = dict[str, Any]


def json_ld(*things: Thing) -> SafeString:
    return script_json([{"@context": "https://schema.org"} | thing for thing in things])


def festival_things(catalog: Catalog) -> list[Thing]:
    restaurant = _restaurant(catalog) | {
        "acceptsReservations": not catalog.takeaway_only,
        "currenciesAccepted": catalog.currency,
        "hasMenu": {"@id": page_url(catalog, "#menus")},
        "potentialAction": {
            "@type": "ReserveAction",
            "target": {"@type": "EntryPoint", "urlTemplate": page_url(catalog, "book/")},
            "result": {"@type": "FoodEstablishmentReservation"},
        },
    }
    menu = menu_thing(catalog, *catalog.menus.values())
    menu["@id"] = page_url(catalog, "#menus")
    if catalog.sells_takeaway:
        menu["hasMenuSection"].append(_takeaway(catalog))
    if catalog.takeaway_only:
        target = {"@type": "EntryPoint", "urlTemplate": page_url(catalog, "takeaway/")}
        restaurant["potentialAction"] = {"@type": "OrderAction", "target": target}
    questions = [
        {
            "@type": "Question",
            "name": str(each.question),
            "acceptedAnswer": {"@type": "Answer", "text": str(each.answer)},
        }
        for each in catalog.copy.questions
    ]
    return [restaurant, menu, *([{"@type": "FAQPage", "mainEntity": questions}] * bool(questions))]


def menu_thing(catalog: Catalog, *menus: SetMenu) -> Thing:
    sections = [
        {
            "@type": "MenuSection",
            "name": str(menu.title),
            "url": page_url(catalog, f"?set={menu.key}"),
            "offers": _priced(catalog, menu.price),
            "hasMenuItem": [
                {"@type": "MenuItem", "name": str(course.title)} for course in menu.courses.all()
            ],
        }
        for menu in menus
    ]
    return {"@type": "Menu", "name": str(catalog.festival.title), "hasMenuSection": sections}


def _takeaway(catalog: Catalog) -> Thing:
    items = [
        {"@type": "MenuItem", "name": str(item.title), "offers": _priced(catalog, item.price)}
        for item in catalog.takeaway.values()
    ]
    url = page_url(catalog, "takeaway/")
    return {"@type": "MenuSection", "name": "Takeaway 外卖", "url": url, "hasMenuItem": items}


def _priced(catalog: Catalog, price: Decimal) -> Thing:
    return {"@type": "Offer", "price": str(price), "priceCurrency": catalog.currency}


def _restaurant(catalog: Catalog) -> Thing:
    return {
        "@type": "Restaurant",
        "name": catalog.restaurant.name,
        "alternateName": catalog.restaurant.name_zh,
        "url": page_url(catalog),
        "telephone": catalog.outlet.phone,
        "address": {
            "@type": "PostalAddress",
            "streetAddress": catalog.outlet.address,
            "addressCountry": catalog.restaurant.country,
        },
    }
