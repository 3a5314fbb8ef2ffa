"""Where an outlet may be, and deleting one that is not used."""

import phonenumbers
from babel import Locale
from babel.core import get_global
from django.db import transaction
from django.utils.translation import get_language, to_locale
from django.utils.translation import gettext as _

from booking.editing.objections import Objection
from festivals.models import Outlet
from tenants.context import current_restaurant
from tenants.versions import raise_version


def one_country() -> str:
    restaurant = current_restaurant()
    names = Locale.parse(to_locale(get_language() or "en")).territories
    return _(
        "Every outlet is in %(country)s, and charges in %(currency)s. "
        "One in another country needs a restaurant of its own on Reunion."
    ) % {
        "country": names.get(restaurant.country, restaurant.country),
        "currency": restaurant.currency,
    }


def is_abroad(*, phone: str = "", time_zone: str = "") -> bool:
    home = current_restaurant().country
    code = phonenumbers.country_code_for_region(home)
    foreign_phone = phone and phonenumbers.parse(phone).country_code != code
    return bool(foreign_phone) or get_global("zone_territories").get(time_zone, home) != home


@transaction.atomic
def delete_outlet(outlet_id: int) -> None:
    for outlet in Outlet.objects.select_for_update().filter(pk=outlet_id):
        if why := why_it_stays(outlet):
            raise Objection(why)
        outlet.delete()
        raise_version()


def why_it_stays(outlet: Outlet) -> str:
    if festival := outlet.festivals.first():
        name = f"{festival.title.for_staff()} · {festival.code}"
        return _("It has the festival %(name)s, so it cannot be deleted.") % {"name": name}
    if posting := outlet.postings.first():
        return _("%(email)s is limited to it. Change that under Staff first.") % {
            "email": posting.user.username
        }
    return ""
