"""The front, as the web server calls it. tests/drills has it on the network."""

import asyncio
import io
import threading

import pytest

from deploy.http.front import intake, server, threads
from deploy.http.front.server import Front


class Visit:
    def __init__(self, front, path="/", host="a", headers=(), pause_sending=None):
        self.coming, self.sent, self.pause = asyncio.Queue(), [], pause_sending
        scope = {"method": "POST", "path": path, "query_string": b"", "http_version": "1.1"}
        scope |= {"server": ("127.0.0.1", 80), "client": ("127.0.0.1", 1)}
        scope["headers"] = [(k.encode(), v.encode()) for k, v in [("host", host), *headers]]
        self.task = asyncio.create_task(front(scope, self.coming.get, self._send))

    async def _send(self, message):
        self.sent.append(message)
        if self.pause and message.get("more_body"):
            await self.pause.wait()

    def say(self, body, more=True):
        self.coming.put_nowait({"type": "http.request", "body": body, "more_body": more})
        return self

    async def answer(self):
        await asyncio.wait_for(self.task, 20)
        return self.sent[0]["status"], b"".join(each["body"] for each in self.sent[1:])


class Site:
    """Echoes a body, waits at /wait, and gives a file at /file."""

    def __init__(self):
        self.seen, self.go_on = [], threading.Event()
        pool = threads.Threads()
        self.front = Front(self, lambda _: pool, most_bytes=1_000_000)

    def __call__(self, environ, start_response):
        self.seen.append(environ)
        if environ["PATH_INFO"] == "/wait":
            self.go_on.wait(20)
        start_response("200 OK", [])
        if environ["PATH_INFO"] == "/file":
            return environ["wsgi.file_wrapper"](io.BytesIO(b"f" * 200_000), 4096)
        return io.BytesIO(environ["wsgi.input"].read())

    def upload(self, length, **options):
        return Visit(self.front, headers=[("content-length", str(length))], **options)


@pytest.fixture
def site():
    made = Site()
    yield made
    made.go_on.set()


def in_a_loop(test):
    def run(site, monkeypatch):
        asyncio.run(test(site, monkeypatch))

    return run


@in_a_loop
async def test_unfinished_bodies_reach_no_thread_and_go_on_when_finished(site, monkeypatch):
    slow = [site.upload(200_001).say(b"x" * 200_000) for _ in range(50)]
    assert await site.upload(2).say(b"hi", more=False).answer() == (200, b"hi")
    assert len(site.seen) == 1
    for each in slow:
        assert await each.say(b"y", more=False).answer() == (200, b"x" * 200_000 + b"y")


@in_a_loop
async def test_a_body_that_stalls_trickles_or_is_abandoned_is_never_acted_on(site, monkeypatch):
    monkeypatch.setattr(intake, "SILENT_SECONDS", 0.1)
    stalled, trickling, gone = [site.upload(900_000) for _ in range(3)]
    stalled.say(b"x" * 800_000)
    gone.say(b"x").coming.put_nowait({"type": "http.disconnect"})
    while not trickling.task.done():
        trickling.say(b"x")
        await asyncio.sleep(0.01)
    assert [(await each.answer())[0] for each in (stalled, trickling, gone)] == [408] * 3
    assert site.seen == []


@in_a_loop
async def test_a_body_that_is_too_long_is_left_for_django_to_refuse(site, monkeypatch):
    await site.upload(5_000_000).answer()
    endless = Visit(site.front, headers=[("transfer-encoding", "chunked")])
    await endless.say(b"x" * 600_000).say(b"x" * 600_000).answer()
    assert [each["CONTENT_LENGTH"] for each in site.seen] == ["5000000", "1200000"]


@in_a_loop
async def test_when_room_is_short_large_bodies_give_way_to_small(site, monkeypatch):
    monkeypatch.setattr(intake, "ROOM_BYTES", 1000)
    first, second = site.upload(1000).say(b"x" * 999), site.upload(1000).say(b"x" * 999)
    assert (await second.answer())[0] == 503
    assert await site.upload(5).say(b"small", more=False).answer() == (200, b"small")
    assert (await first.say(b"x", more=False).answer())[0] == 200


@in_a_loop
async def test_one_restaurant_that_waits_leaves_a_thread_for_the_others(site, monkeypatch):
    monkeypatch.setattr(threads, "LONGEST_QUEUE", 10)
    stuck = [Visit(site.front, "/wait", host=f"A:{port}") for port in range(10)]
    assert (await Visit(site.front, host="a.").answer())[0] == 503
    assert (await Visit(site.front, host="b").answer())[0] == 200
    assert not any(each.task.done() for each in stuck)
    site.go_on.set()
    assert [(await each.answer())[0] for each in stuck] == [200] * 10


@in_a_loop
async def test_slow_readers_hold_no_thread_and_are_dropped_in_the_end(site, monkeypatch):
    reading = asyncio.Event()
    slow = [Visit(site.front, "/file", pause_sending=reading) for _ in range(10)]
    assert (await Visit(site.front).answer())[0] == 200
    reading.set()
    assert [await each.answer() for each in slow] == [(200, b"f" * 200_000)] * 10
    monkeypatch.setattr(server, "SILENT_SECONDS", 0.01)
    _, part = await Visit(site.front, "/file", pause_sending=asyncio.Event()).answer()
    assert len(part) == 65_536


@in_a_loop
async def test_headers_and_paths_reach_django_as_wsgi_has_them(site, monkeypatch):
    headers = [("x-forwarded-for", "1.1.1.1"), ("x_forwarded_for", "6.6.6.6")]
    headers += [("x-forwarded-for", "2.2.2.2"), ("cookie", "a=1"), ("cookie", "b=团")]
    await Visit(site.front, "/团圆/", headers=headers).answer()
    [environ] = site.seen
    assert environ["HTTP_X_FORWARDED_FOR"] == "1.1.1.1,2.2.2.2"
    assert environ["HTTP_COOKIE"].encode("latin-1").decode() == "a=1; b=团"
    assert environ["PATH_INFO"].encode("latin-1").decode() == "/团圆/"
