"""The tools, each defined once for the JSON endpoint, WebMCP and remote MCP."""

from webmcp.tools import (
    availability,
    browser,
    finding,
    following,
    info,
    menus,
    planning,
    reservations,
    takeaway,
)

TOOLS = {
    tool.name: tool
    for tool in (
        planning.PLAN,
        menus.SEARCH,
        menus.DETAILS,
        availability.CHECK,
        reservations.RESERVE,
        reservations.WAIT,
        takeaway.SEARCH,
        takeaway.ORDER,
        reservations.GET,
        reservations.MODIFY,
        reservations.CANCEL,
        following.REVIEW,
        following.LINKS,
        info.INFO,
        browser.OPEN_VIEW,
        browser.PAGE_STATE,
    )
}
PLATFORM_TOOLS = {finding.FIND.name: finding.FIND}
