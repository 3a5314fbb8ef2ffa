"""Sending requests that leave no trace, and finding out which fields a route has."""

import re
import traceback
from contextlib import contextmanager
from dataclasses import dataclass, field
from unittest import mock
from urllib.parse import parse_qsl, unquote, urlencode, urljoin, urlsplit

from bs4 import BeautifulSoup, SoupStrainer
from django.db import connection, transaction
from django.http import QueryDict
from django.urls import Resolver404, resolve

from tenants.context import entered
from tenants.jobs.running import run_due
from tenants.models import Job
from tests.fixtures.bookings import day

FORM = "application/x-www-form-urlencoded"
# What is typed in an empty field, so that a bad value beside it is the only thing refused.
USUAL = {"email": "a@example.com", "phone": "012-345 6789", "time": "12:00", "number": "1"}
USUAL |= {"name": "Plain", "amount": "1", "reason": "Plain"}


@dataclass
class Form:
    method: str
    path: str
    values: dict = field(default_factory=dict)
    files: list = field(default_factory=list)
    on_a_page: bool = False
    signed: bool = False  # it carries a CSRF token


class Visit:
    """Collects `crashes`: of a request, of the page that it leads to, or of a job that it left."""

    def __init__(self, client, urlconf):
        self.client, self.urlconf = client, urlconf
        self.cookies = client.cookies.output(header="")
        self.crashes, self.accepted = {}, set()

    def send(self, method, path, body="", content_type=FORM, *, about="", then=(), **meta):
        """`then` are pages that must show whatever the request saved."""
        self.client.cookies.load(self.cookies)  # signing out clears them
        with entered(None), transaction.atomic():
            try:
                response = self.client.generic(method, path, body, content_type, **meta)
                if method == "POST" and _was_accepted(response):
                    self.accepted.add(self.route(path))
                    self._follow(path, response)
                assert response.status_code < 500, f"status {response.status_code}"
                for following in then:
                    assert self.client.get(following).status_code < 500
                return response
            except Exception as error:
                at = traceback.extract_tb(error.__traceback__)
                ours = [each for each in at if "site-packages" not in each.filename][-1]
                cause = f"{error!r:.120} at {ours.filename}:{ours.lineno}, in {at[-1].name}"
                self.crashes.setdefault((self.route(path), cause[:30]), (path[:99], about, cause))
                return None
            finally:
                transaction.set_rollback(True)

    def _follow(self, path, response):
        connection.check_constraints()  # as a commit would
        run_due()
        failed = Job.objects.filter(attempts__gt=0).exclude(error="")
        failed = failed.exclude(error__startswith="GiveUp").first()  # which is meant
        assert not failed, failed.error
        following = urlsplit(urljoin(path, response.get("Location", "")))
        if "Location" in response and not following.netloc:
            self.client.get(f"{following.path}?{following.query}")

    def submit(self, form, changes, **options):
        encoded = urlencode(form.values | changes, doseq=True)
        options["about"] = f"{form.method} {changes!r:.150}"
        if form.method == "GET":
            return self.send("GET", f"{form.path}?{encoded}", **options)
        return self.send("POST", form.path, encoded, **options)

    def route(self, path):
        try:
            return resolve(unquote(urlsplit(path).path), self.urlconf).route
        except Resolver404:
            return None

    def forms(self, paths):
        """Those on these pages, and the fields that each view is seen to read besides."""
        found = {}
        for path in paths:
            with _fields_read() as read:
                page = self.send("GET", path, about="GET")
            if page is None or page.status_code == 404:
                continue
            blank = [Form("GET", path, dict.fromkeys(sorted(read), "")), Form("POST", path)]
            for form in [*_forms_on(path, page), *blank]:
                shape = frozenset(map(kind_of, form.values))
                found.setdefault((form.method, self.route(form.path), shape), form)
        return [form for (_, route, _), form in found.items() if route is not None]

    def unlisted_fields(self, form):
        """Scripts send fields that no page shows."""
        if form.method == "GET":
            return []
        with _fields_read() as read:
            self.submit(form, {})
        return sorted(read - form.values.keys() - {"csrfmiddlewaretoken"})


def _was_accepted(response):
    """A form leads on to a page. A webhook gets an empty answer."""
    is_empty = response.status_code == 200 and not (response.streaming or response.content)
    return is_empty or response.status_code in (302, 303)


def kind_of(name):
    """Each row of a grid has the same fields."""
    return re.sub(r"\d+", "0", name)


@contextmanager
def _fields_read():
    names = set()

    def spy(method):
        def spying(self, name, *rest, **options):
            names.add(name)
            return method(self, name, *rest, **options)

        return spying

    methods = ("__getitem__", "__contains__", "getlist")
    with mock.patch.multiple(QueryDict, **{m: spy(getattr(QueryDict, m)) for m in methods}):
        yield names


def _forms_on(path, page):
    if page.streaming or b"<form" not in page.content:
        return
    for form in BeautifulSoup(page.text, "html.parser", parse_only=SoupStrainer("form"))("form"):
        values, files = {}, []
        for stream in form.select("[data-block][id]"):  # Wagtail's script would add its count
            values[f"{stream['id']}-count"] = "0"
        for control in form.select("input[name], textarea[name], select[name]"):
            name = control["name"]
            if control.get("type") == "file":
                files.append(name)
            elif name != "csrfmiddlewaretoken" and "__prefix__" not in name:
                _fill(values, name, control)
        method = form.get("method", "get").upper()
        signed = bool(form.select_one("[name=csrfmiddlewaretoken]"))
        for button in form.select("button:not([type=button])")[:4] or [{}]:
            action = urlsplit(urljoin(path, button.get("formaction", form.get("action", ""))))
            pressed = {button["name"]: button.get("value", "")} if button.get("name") else {}
            query = dict(parse_qsl(action.query)) if method == "GET" else {}
            how = button.get("formmethod", method).upper()
            yield Form(how, action.path, query | values | pressed, files, True, signed)


def _fill(values, name, control):
    kind = "email" if control.get("inputmode") == "email" else control.get("type", "text")
    if control.name == "select":
        option = control.select_one("[selected]") or control.option or {}
        values[name] = option.get("value", "")
    elif kind in ("checkbox", "radio"):
        if control.has_attr("checked") or control.has_attr("required"):
            values[name] = control.get("value", "on")
        elif kind == "radio" and not control.has_attr("disabled"):
            values.setdefault(name, control.get("value", "on"))
    else:
        values[name] = control.get("value", control.text.strip())
        if not values[name] and (control.has_attr("required") or name in USUAL):
            usual = USUAL | {"date": day(20)}
            values[name] = usual.get(name) or usual.get(kind, "Plain")
