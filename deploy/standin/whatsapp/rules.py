"""What WhatsApp accepts as a template and as its values, and how the two are put together."""

import re

from deploy.standin.books import Record

LONGEST = {"BODY": 1024, "FOOTER": 60, "BUTTON": 25}
_VARIABLE = re.compile(r"\{\{(\d+)}}")
_CODE = "*{{1}}* is your verification code. For your security, do not share this code."


class GraphError(Exception):
    def __init__(self, code: int, message: str, status: int = 400) -> None:
        self.status, self.body = status, {"error": {"code": code, "message": message}}


def check_template(template: Record) -> None:
    if not re.fullmatch(r"[a-z0-9_]{1,512}", template["name"]):
        raise GraphError(100, "A name has lower-case letters, digits and underscores")
    texts = [(part["type"], part.get("text", "")) for part in template["components"]]
    texts += [("BUTTON", button.get("text", "")) for button in _buttons(template)]
    if any(len(text) > LONGEST.get(kind, 0) for kind, text in texts):
        raise GraphError(100, "A part of the template is too long")
    if re.search(r"\A\W*\{\{|}}\s*\{\{|}}\W*\Z", _body(template)) and not _is_code(template):
        raise GraphError(100, "Variables cannot begin or end the body, or follow each other")


def filled(template: Record, components: list[Record]) -> Record:
    """What the phone shows: its text with its buttons' addresses, and any answer to press."""
    components = [each | {"type": each["type"].lower()} for each in components]
    values = [each["text"] for c in components if c["type"] == "body" for each in c["parameters"]]
    if len(values) != len(set(_VARIABLE.findall(_body(template)))):
        raise GraphError(132000, "The number of parameters does not match the template")
    if any(not value or re.search(r"[\n\t]| {5}", value) for value in values):
        raise GraphError(132018, "A parameter is empty, or has a line break or a run of spaces")
    body = _VARIABLE.sub(lambda variable: values[int(variable[1]) - 1], _body(template))
    if len(body) > LONGEST["BODY"]:
        raise GraphError(132005, "The text is too long once it is filled in")
    lines, answer = (
        [body, *(part["text"] for part in _parts(template, "FOOTER") if "text" in part)],
        None,
    )
    given = {int(c["index"]): c["parameters"][0] for c in components if c["type"] == "button"}
    for index, button in enumerate(_buttons(template)):
        if index not in given:
            raise GraphError(131008, f"Button {index} lacks its parameter")
        if button["type"] == "URL":
            lines.append(button["url"].replace("{{1}}", given[index]["text"]))
        elif button["type"] == "QUICK_REPLY":
            answer = {"text": button["text"], "payload": given[index]["payload"]}
    return {"text": "\n".join(lines), "answer": answer}


def _parts(template: Record, kind: str) -> list[Record]:
    return [part for part in template["components"] if part["type"] == kind]


def _buttons(template: Record) -> list[Record]:
    return [button for part in _parts(template, "BUTTONS") for button in part["buttons"]]


def _is_code(template: Record) -> bool:
    return bool(template["category"] == "AUTHENTICATION")


def _body(template: Record) -> str:
    return _CODE if _is_code(template) else str(_parts(template, "BODY")[0]["text"])
