"""docs/agents.md says what the code does."""

import re
from typing import get_args, get_type_hints

from deploy.runtime.stack import CODE
from festivals.refusals import Code
from webmcp.tool import EVERY_VIEW
from webmcp.tools import TOOLS

REFERENCE = (CODE / "docs/agents.md").read_text("utf-8")


def listed(names):
    return ", ".join(f"`{name}`" for name in names)


def row_of(tool, schema):
    """Its row, up to the result where the browser makes that."""
    views = "all" if tool.views == EVERY_VIEW else ", ".join(tool.views)
    needed = schema.get("required", [])
    fields = sorted(schema.get("properties", {}), key=lambda name: name not in needed)
    takes = listed(name + "?" * (name not in needed) for name in fields) or "none"
    row = f"| `{tool.name}` | {views} | {takes} |"
    if not tool.run:
        return row
    result = get_type_hints(tool.run)["return"]
    shapes = [
        listed(
            field.alias + "?" * (type(None) in get_args(field.annotation))
            for field in shape.model_fields.values()
        )
        for shape in get_args(result) or [result]
    ]
    return f"{row} {'; or '.join(shapes)} |"


def test_every_tool_has_its_row(agent):
    rows = [row_of(TOOLS[name], tool["inputSchema"]) for name, tool in agent.tools().items()]
    assert len(rows) == len(TOOLS)
    assert [row for row in rows if row not in REFERENCE] == []


def test_every_code_has_its_row():
    script = (CODE / "cms/guest/static/guest/page.js").read_text("utf-8")
    in_browser = re.findall(r'refusal\("([A-Z_]+)"', script)
    assert set(re.findall(r"^\| `([A-Z_]+)` \|", REFERENCE, re.M)) == {*Code, *in_browser}
