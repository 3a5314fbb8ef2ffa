"""Who is calling. Forwarded headers count only when a trusted proxy sent them."""

from functools import lru_cache
from ipaddress import IPv6Address, ip_address, ip_network

from django.conf import settings
from django.http import HttpRequest


def client_address(request: HttpRequest) -> str:
    """The nearest address on the way here that is not one of our proxies.

    One person has a whole IPv6 /64, so its first address stands for all of it.
    """
    address: str = request.META.get("REMOTE_ADDR", "")
    hops = request.META.get("HTTP_X_FORWARDED_FOR", "").split(",")
    while hops and is_trusted_proxy(address):
        try:
            # A zone ("%eth0") is free text, which would let one caller have many names.
            address = str(ip_address(hops.pop().strip().partition("%")[0]))
        except ValueError:
            break
    return _as_one_caller(address) if ":" in address else address


def _as_one_caller(address: str) -> str:
    parsed = IPv6Address(address)
    return str(parsed.ipv4_mapped or IPv6Address(int(parsed) >> 64 << 64))


def is_trusted_proxy(address: str) -> bool:
    return _is_within(address, tuple(settings.TRUSTED_PROXIES))


@lru_cache(maxsize=1024)
def _is_within(address: str, networks: tuple[str, ...]) -> bool:
    try:
        parsed = ip_address(address)
    except ValueError:
        return False
    parsed = getattr(parsed, "ipv4_mapped", None) or parsed
    return any(parsed in ip_network(network) for network in networks)
