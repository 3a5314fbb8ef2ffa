"""Who does a thing, and through what."""

from dataclasses import dataclass

from django.db import models
from django.utils.translation import gettext_lazy as _


class Channel(models.TextChoices):
    PAGE = "page", _("Page")
    WEBMCP = "webmcp", _("Agent in a browser")
    MCP = "mcp", _("Remote agent")
    DESK = "desk", _("Desk")
    IMPORT = "import", _("Import")
    INVITE = "invite", _("Invitation")
    SYSTEM = "system", _("Automatic")


# Staff chose these bookings' contacts, so the limits on what a stranger can type do not apply.
BY_STAFF = (Channel.DESK, Channel.IMPORT, Channel.INVITE)


@dataclass(frozen=True)
class Actor:
    channel: Channel
    name: str = ""  # a member of staff's
    address: str = ""  # an online guest's network address, for the limits
    override: str = ""  # a manager's reason for setting a rule aside; stock is never set aside

    @property
    def staff(self) -> bool:
        return self.channel in (Channel.DESK, Channel.IMPORT)


GUEST = Actor(Channel.PAGE)
SYSTEM = Actor(Channel.SYSTEM)
