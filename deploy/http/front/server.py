"""The ASGI application around a WSGI one."""

import asyncio
import sys
from collections.abc import Awaitable, Callable
from contextlib import closing, suppress
from functools import partial
from io import BytesIO
from tempfile import SpooledTemporaryFile
from typing import IO, Any, NamedTuple

from deploy.http.front.intake import IN_MEMORY_BYTES, SILENT_SECONDS, Intake, Receive
from deploy.http.front.threads import Busy, Threads

Send = Callable[[dict[str, Any]], Awaitable[None]]
Environ = dict[str, Any]

CHUNK_BYTES = 65_536


class Download(NamedTuple):
    """WSGI's file wrapper. The file must be on this machine, since the event loop reads it."""

    file: IO[bytes]
    block_size: int


class Answer(NamedTuple):
    status: int
    headers: list[tuple[str, str]]
    content: bytes | Download


_LAST_WORD = [("Content-Type", "text/plain; charset=utf-8"), ("Connection", "close")]
TOO_SLOW = Answer(
    408, _LAST_WORD, "The upload stalled. Go back and try again.\n上传中断，请返回重试。\n".encode()
)
BUSY = Answer(
    503,
    [*_LAST_WORD, ("Retry-After", "60")],
    "We cannot take this now. Go back and try again in a minute.\n请返回，稍后再试。\n".encode(),
)


class Front:
    """`threads_for` says which threads answer a path. A body over `most_bytes` is left unread."""

    def __init__(
        self, wsgi: Callable[..., Any], threads_for: Callable[[str], Threads], *, most_bytes: int
    ) -> None:
        self.wsgi, self.threads_for, self.intake = wsgi, threads_for, Intake(most_bytes)

    async def __call__(self, scope: dict[str, Any], receive: Receive, send: Send) -> None:
        environ = _environ(scope)
        length = int(environ.get("CONTENT_LENGTH", 0))
        try:
            if 0 < length <= self.intake.most_bytes or "HTTP_TRANSFER_ENCODING" in environ:
                answer = await self._read_and_answer(environ, receive)
            else:
                answer = await self._answer(environ)
        except TimeoutError, ConnectionAbortedError:
            answer = TOO_SLOW
        except Busy, OSError:  # the disk has no room for the body
            answer = BUSY
        await _deliver(answer, send)

    async def _read_and_answer(self, environ: Environ, receive: Receive) -> Answer:
        with SpooledTemporaryFile(IN_MEMORY_BYTES) as body:
            try:
                length = await self.intake.read(receive, body)
                environ |= {"CONTENT_LENGTH": str(length), "wsgi.input": body}
                return await self._answer(environ)
            finally:
                self.intake.forget(body)

    def _answer(self, environ: Environ) -> Awaitable[Answer]:
        host = environ.get("HTTP_HOST", "").partition(":")[0].lower().rstrip(".")
        return self.threads_for(environ["PATH_INFO"]).run(host, partial(self._call, environ))

    def _call(self, environ: Environ) -> Answer:
        started: list[Any] = []
        content = self.wsgi(environ, lambda *status_and_headers: started.extend(status_and_headers))
        if not isinstance(content, Download):
            with closing(content):
                content = b"".join(content)
        return Answer(int(started[0][:3]), started[1], content)


def _environ(scope: dict[str, Any]) -> Environ:
    environ = {
        "REQUEST_METHOD": scope["method"],
        "SCRIPT_NAME": "",
        "PATH_INFO": scope["path"].encode().decode("latin-1"),
        "QUERY_STRING": scope["query_string"].decode("latin-1"),
        "SERVER_NAME": scope["server"][0],
        "SERVER_PORT": str(scope["server"][1]),
        "SERVER_PROTOCOL": f"HTTP/{scope['http_version']}",
        "REMOTE_ADDR": scope["client"][0],
        "wsgi.url_scheme": "http",
        "wsgi.input": BytesIO(),
        "wsgi.errors": sys.stderr,
        "wsgi.file_wrapper": Download,
    }
    for name, value in scope["headers"]:
        if b"_" in name:  # or X_Forwarded_For would pass for the proxy's X-Forwarded-For
            continue
        key, text = name.decode("latin-1").upper().replace("-", "_"), value.decode("latin-1")
        if key in ("CONTENT_LENGTH", "CONTENT_TYPE"):
            environ[key] = text
        elif (key := f"HTTP_{key}") in environ:
            environ[key] += f"; {text}" if key == "HTTP_COOKIE" else f",{text}"
        else:
            environ[key] = text
    return environ


async def _deliver(answer: Answer, send: Send) -> None:
    headers = [(name.encode(), value.strip().encode("latin-1")) for name, value in answer.headers]
    await send({"type": "http.response.start", "status": answer.status, "headers": headers})
    if isinstance(answer.content, bytes):
        await send({"type": "http.response.body", "body": answer.content})
        return
    with closing(answer.content.file) as file, suppress(TimeoutError):
        following = file.read(CHUNK_BYTES)
        while True:
            chunk, following = following, file.read(CHUNK_BYTES)
            part = {"type": "http.response.body", "body": chunk, "more_body": bool(following)}
            await asyncio.wait_for(send(part), SILENT_SECONDS)
            if not following:
                return
