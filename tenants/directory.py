"""Which restaurant a host name belongs to, answered from memory.

Once a second, one query reads every restaurant's version, and an entry stands for as long as its
version does. So the cost of routing does not grow with the number of busy restaurants.
"""

from dataclasses import dataclass, field
from time import monotonic

from django.conf import settings

from tenants.models import Domain, Restaurant

# Under a second, so that a publish shows everywhere within one.
REREAD_SECONDS = 0.9


@dataclass(frozen=True)
class Route:
    restaurant: Restaurant
    origin_trial_token: str
    retired: bool = False


@dataclass
class _Known:
    routes: dict[str, Route] = field(default_factory=dict)
    versions: dict[int, int] = field(default_factory=dict)
    good_until: float = 0.0


class Directory:
    def __init__(self) -> None:
        self.forget()

    def forget(self) -> None:
        self._known = _Known()  # a thread that is still reading old rows writes to the old one

    def route(self, host: str) -> Route | None:
        """Where `host` leads. Only restaurants whose schema is ready are found."""
        now, known = monotonic(), self._known
        if now >= known.good_until:
            known.versions = dict(Restaurant.objects.order_by().values_list("id", "version"))
            known.good_until = now + REREAD_SECONDS
        route = known.routes.get(host)
        if route and known.versions.get(route.restaurant.pk) == route.restaurant.version:
            return route
        route = _look_up(host)
        if route:
            known.routes[host] = route
            known.versions[route.restaurant.pk] = route.restaurant.version
        else:
            known.routes.pop(host, None)
        return route


def _look_up(host: str) -> Route | None:
    slug, _, parent = host.partition(".")
    if parent == settings.PLATFORM_DOMAIN:
        restaurant = Restaurant.objects.filter(slug=slug, ready=True).first()
        return Route(restaurant, settings.ORIGIN_TRIAL_TOKEN) if restaurant else None
    verified = Domain.objects.filter(verified_at__isnull=False, restaurant__ready=True)
    domain = verified.filter(name=host).select_related("restaurant").first()
    return Route(domain.restaurant, domain.origin_trial_token, domain.retired) if domain else None


directory = Directory()
