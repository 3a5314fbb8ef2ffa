"""Who may use the admin routes that Wagtail brings. Reunion's own say so with `requires`."""

import re

from cms.staff.roles import EDIT_FESTIVALS, VIEW_KITCHEN
from tenants.visibility import current_limit

PUBLIC, CLOSED = "public", "closed"

_STARTS = {
    # Wagtail's user screens would let their editor make a superuser. The rest have no use here.
    CLOSED: (
        "users/",
        "groups/",
        "bulk/auth/",
        "choose-anchor-link/",
        "choose-email-link/",
        "choose-external-link/",
        "choose-phone-link/",
        "collections/",
        "workflows/",
        "reports/locked/",
        "reports/workflow",
        "reports/site-history/",
        "reports/aging-pages/",
        "reports/page-types-usage/",
        "failwhale/",
        "test404/",
        "password_reset/confirm/",
        "password_reset/complete/",
    ),
    PUBLIC: ("login/", "password_reset/", "welcome/", "sprite/", "jsi18n/"),
    VIEW_KITCHEN: ("account/", "logout/", "dismissibles/"),
    EDIT_FESTIVALS: (
        "festivals/sets/",
        "pages/",
        "snippets/",
        "images/",
        "choose-",
        "api/",
        "bulk/",
        "tag-autocomplete/",
        "editing-sessions/",
        "block-preview/",
    ),
}

# A bank account and a photo serve every outlet, so work on them is for those who see every outlet.
_EVERY_OUTLET = re.compile(
    r"money/(statements|bank-lines)/"
    r"|bulk/|images/(\d+/$|(multiple/)?\d+/delete/)"
)


def reaches_every_outlet(path: str) -> bool:
    return bool(_EVERY_OUTLET.match(path))


def closed_by_limit(url: str) -> bool:
    """Whether a link would only refuse whoever is signed in, so is better left out."""
    return bool(current_limit()) and reaches_every_outlet(url.removeprefix("/admin/"))


def rule_for(path: str) -> str | None:
    """A permission, PUBLIC or CLOSED, for a path below /admin/."""
    if not path:
        return VIEW_KITCHEN
    return next((rule for rule, starts in _STARTS.items() if path.startswith(starts)), None)
