"""The stand-in's HTTP server: Stripe's API, its hosted pages, the controls, and WhatsApp's."""

import json
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any, Self
from urllib.parse import urlsplit

from pydantic import ValidationError, validate_call

from deploy.standin import api, hosted
from deploy.standin.errors import ApiError, missing
from deploy.standin.outbox import Secrets
from deploy.standin.whatsapp import WhatsApp, routes
from deploy.standin.world import CONTROLS, World

LARGEST_BODY = 1_000_000


class StandIn(World):
    """Serves on loopback inside a `with` block.

    Given no `webhook_url` it sends no webhooks, and `outbox.take()` hands them over instead.
    """

    def __init__(
        self,
        *,
        data: Path,
        secret_key: str,
        webhook_secret: str,
        account_webhook_secret: str = "",
        webhook_url: str | None = None,
        port: int = 0,
    ) -> None:
        self._server = Server(("127.0.0.1", port), Handler)
        self._server.world = self
        url = f"http://127.0.0.1:{self._server.server_port}"
        secrets = Secrets(snapshot=webhook_secret, thin=account_webhook_secret)
        super().__init__(data=data, url=url, secret_key=secret_key, secrets=secrets)
        self.whatsapp = WhatsApp(
            data / "whatsapp", f"{url}{routes.PREFIX}", posts=bool(webhook_url)
        )
        self._threads = [threading.Thread(target=self._server.serve_forever, args=[0.05])]
        if webhook_url:
            deliver = self.outbox.deliver_until_stopped
            self._threads.append(threading.Thread(target=deliver, args=[webhook_url]))
            self._threads.append(
                threading.Thread(target=self.whatsapp.outbox.deliver_until_stopped)
            )

    def __enter__(self) -> Self:
        for thread in self._threads:
            thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.outbox.stop()
        self.whatsapp.outbox.stop()
        self._server.shutdown()
        self._server.server_close()
        for thread in self._threads:
            thread.join()
        self.faults.change(down=True, delay=0)  # for connections that clients have kept alive
        self.whatsapp.faults.change(down=True, delay=0)
        self.books.close()
        self.whatsapp.books.close()


class Server(ThreadingHTTPServer):
    world: StandIn
    request_queue_size = 256

    def handle_error(self, request: Any, client_address: Any) -> None:
        # Clients hang up on a delayed answer; that is what the delay is for.
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, client_address)


class Handler(BaseHTTPRequestHandler):
    server: Server
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self) -> None:
        try:
            request = self._read()
            if request.path.startswith(("/v1/", "/v2/")):
                self._serve_api(request)
            elif request.path.startswith(routes.PREFIX):
                if answer := routes.answer(self.server.world.whatsapp, request):
                    self._send(*answer)
                else:
                    self.close_connection = True
            elif request.path.startswith("/control/"):
                self._send_json(200, self._control(request))
            else:
                page = hosted.answer(self.server.world, request)
                self._send(page.status, "text/html; charset=utf-8", page.html, page.location)
        except ApiError as error:
            self._send_json(error.status, error.body)
        except ValidationError as error:
            self._send_json(400, ApiError(str(error)).body)

    do_POST = do_GET

    def log_message(self, format: str, *args: Any) -> None:
        """Keep quiet: the books are the record."""

    def _read(self) -> api.Request:
        length = self.headers.get("Content-Length", "0")
        if not length.isdecimal() or int(length) > LARGEST_BODY:
            self.close_connection = True
            raise ApiError(f"A body may have at most {LARGEST_BODY} bytes", status=413)
        body = self.rfile.read(int(length)).decode(errors="replace")
        target = urlsplit(self.path)
        return api.Request(self.command, target.path, target.query, body, self.headers)

    def _serve_api(self, request: api.Request) -> None:
        faults = self.server.world.faults
        faults.wait()
        if faults.down or faults.uses_up("fail_next"):
            raise ApiError("The stand-in was told to fail", status=503, kind="api_error")
        if faults.uses_up("forbid_next"):
            raise ApiError("The provided key does not have the required permissions", status=403)
        status, body = api.answer(self.server.world, request)
        if faults.uses_up("lose_next"):
            self.close_connection = True
        else:
            self._send_json(status, body)

    def _control(self, request: api.Request) -> Any:
        world, name = self.server.world, request.path.removeprefix("/control/")
        if name == "books":
            return {"payments": world.statement()}
        if request.method != "POST" or name not in ("faults", *CONTROLS):
            raise missing(f"control: {request.method} {name}")
        try:
            arguments = {**json.loads(request.body)}
        except ValueError, TypeError:
            raise ApiError("Send a JSON object") from None
        if name == "faults":
            world.faults.change(**arguments)
            return world.faults.model_dump()
        return validate_call(getattr(world, name))(**arguments)

    def _send_json(self, status: int, body: Any) -> None:
        self._send(status, "application/json", json.dumps(body))

    def _send(self, status: int, content_type: str, text: str, location: str = "") -> None:
        body = text.encode()
        self.send_response(status)
        self.send_header("Content-Type", content_type)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Cache-Control", "no-store")
        if location:
            self.send_header("Location", location)
        self.end_headers()
        self.wfile.write(body)
