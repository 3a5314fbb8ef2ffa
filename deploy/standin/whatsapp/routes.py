"""What is served under /whatsapp/: the Graph API, the controls, and a page of the phones."""

import json
import re
from html import escape
from typing import Any, NamedTuple
from urllib.parse import parse_qsl

from pydantic import validate_call

from deploy.standin.api import Request
from deploy.standin.books import Record
from deploy.standin.hosted import Html, fill
from deploy.standin.whatsapp.rules import GraphError
from deploy.standin.whatsapp.world import WhatsApp

PREFIX = "/whatsapp/"
SHOWN = 50


class Answer(NamedTuple):
    status: int
    content_type: str
    text: str
    location: str = ""


def answer(world: WhatsApp, request: Request) -> Answer | None:
    """None if the connection is to close with no answer."""
    path, query = request.path.removeprefix(PREFIX), dict(parse_qsl(request.query))
    try:
        if not path:
            return _page(world, request)
        if path == "messages":
            found = world.messages(query.get("to", "").strip("+ "))
            return _json([{"to": each["to"], "text": each["text"]} for each in found])
        if path.startswith("control/"):
            return _json(_control(world, path.removeprefix("control/"), request))
        world.faults.wait()
        if world.faults.down or world.faults.uses_up("fail_next"):
            raise GraphError(131016, "The stand-in was told to fail", 503)
        result = _graph(world, request, path.partition("/")[2], query)
        return None if world.faults.uses_up("lose_next") else _json(result)
    except GraphError as error:
        return _json(error.body, error.status)
    except (LookupError, TypeError, ValueError) as error:
        return _json(GraphError(100, f"Invalid parameter: {error}").body, 400)


def _json(body: Any, status: int = 200) -> Answer:
    return Answer(status, "application/json", json.dumps(body))


def _graph(world: WhatsApp, request: Request, path: str, query: dict[str, str]) -> Record:
    token = request.headers.get("Authorization", "").removeprefix("Bearer ")
    body, (node, _, edge) = json.loads(request.body or "{}"), path.partition("/")
    if edge == "subscribed_apps":  # before the books are locked, as it waits for the receiver
        world.challenge(body["override_callback_uri"], body["verify_token"])
    with world.books.transaction():
        account = world.account(token)
        match request.method, edge:
            case "POST", "messages":
                return world.send(account, node, body)
            case "GET", "":
                tier = {
                    "whatsapp_business_manager_messaging_limit": f"TIER_{world.faults.daily_limit}"
                }
                return {
                    "id": node,
                    "verified_name": "Stand-in",
                    "display_phone_number": "+1 555-0100",
                } | tier
            case "GET", "access_token":
                world.books.save(account | {"app_secret": query["client_secret"]})
                return {"access_token": f"{query['client_id']}|made-up"}
            case "POST", "subscriptions":
                return {"success": True}
            case "POST", "subscribed_apps":
                world.books.save(
                    account | {"business": node, "callback": body["override_callback_uri"]}
                )
                return {"success": True}
            case "POST", "message_templates":
                return world.submit(account, body)
            case "GET", "message_templates":
                found = list(account["templates"].values())
                counts = dict.fromkeys(("total_count", "message_template_count"), len(found))
                rest = {"message_template_limit": 250, "are_translations_complete": True}
                return {"data": found, "summary": counts | rest}
    raise GraphError(100, f"Unsupported request: {request.method} {path}")


def _control(world: WhatsApp, name: str, request: Request) -> Any:
    if name == "counts":
        return {"messages": len(world.messages()), "over_limits": world.over_limits}
    if request.method != "POST" or name not in ("faults", "reply", "review"):
        raise GraphError(100, f"No such control: {request.method} {name}", 404)
    arguments = json.loads(request.body)
    if name == "faults":
        world.faults.change(**arguments)
        return world.faults.model_dump()
    with world.books.transaction():
        return validate_call(getattr(world, name))(**arguments)


def _page(world: WhatsApp, request: Request) -> Answer:
    if request.method == "POST":
        form = dict(parse_qsl(request.body))
        world.reply(form["phone"], "" if "press" in form else form["text"])
        return Answer(303, "text/plain", "", PREFIX)
    cards = "".join(map(_card, reversed(world.messages()[-SHOWN:])))
    page = fill("whatsapp/phones", cards=Html(cards) or "No message has been sent yet.")
    return Answer(200, "text/html; charset=utf-8", page)


def _card(message: Record) -> Html:
    text = re.sub(r"https?://\S+", r'<a href="\g<0>">\g<0></a>', escape(message["text"]))
    press = fill("whatsapp/press", label=message["answer"]["text"]) if message["answer"] else ""
    return fill("whatsapp/message", to=message["to"], text=Html(text), press=press)
