"""The tools, each defined once for the JSON endpoint, WebMCP and remote MCP."""

from webmcp.tools import availability, browser, info, menus, planning, reservations, takeaway

TOOLS = {
    tool.name: tool
    for tool in (
        planning.PLAN,
        menus.SEARCH,
        menus.DETAILS,
        availability.CHECK,
        reservations.RESERVE,
        takeaway.SEARCH,
        takeaway.ORDER,
        reservations.GET,
        reservations.MODIFY,
        reservations.CANCEL,
        info.INFO,
        browser.OPEN_VIEW,
        browser.PAGE_STATE,
    )
}
