"""schema.org descriptions of the page, for crawlers and agents."""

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
        "acceptsReservations": True,
        "currenciesAccepted": catalog.currency,
        "hasMenu": {"@id": page_url(catalog, "#menus")},
        "potentialAction": {
            "@type": "ReserveAction",
            "target": {"@type": "EntryPoint", "urlTemplate": page_url(catalog, "book/")},
            "result": {"@type": "FoodEstablishmentReservation"},
        },
    }
    menu = menu_thing(catalog, *catalog.menus.values()) | {"@id": page_url(catalog, "#menus")}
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
            "offers": {
                "@type": "Offer",
                "price": str(menu.price),
                "priceCurrency": catalog.currency,
            },
            "hasMenuItem": [
                {"@type": "MenuItem", "name": str(course.title)} for course in menu.courses.all()
            ],
        }
        for menu in menus
    ]
    return {"@type": "Menu", "name": str(catalog.festival.title), "hasMenuSection": sections}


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
