"""Every field of every route. Both are discovered, so a new one is tried as soon as it exists."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart

from cms.staff.routes import CLOSED, rule_for
from tests.bad_input import values
from tests.bad_input.visiting import kind_of
from tests.cms.owner.screens import picture
from tests.fixtures.belongings import PARAMETER
from tests.fixtures.routes import routes

# Who goes where, and routes that must accept something: or every form may be failing at the door.
AREAS = {
    "guest": ("guest", lambda route: not route.startswith("admin/"), ["review/", "/book/"]),
    "desk": ("owner", lambda route: route.startswith("admin/desk/"), ["cancel/", "payment/"]),
    "festivals": ("owner", lambda route: route.startswith("admin/festivals/"), ["terms/", "edit/"]),
    "admin": (
        "owner",
        lambda route: (
            route.startswith("admin/") and not route.startswith(("admin/desk/", "admin/festivals/"))
        ),
        ["restaurant/", "privacy/"],
    ),
    "console": ("operator", lambda route: True, ["onboard/", "owner/"]),
}
PNG = picture().read()
FILES = [("a.png", PNG[:40]), ("a.png", PNG[:-40]), ("a.jpg", PNG)]
FILES += [("a.png", PNG[:16] + b"\x7f" * 8 + PNG[24:])]
FILES += [("a.pdf", b""), ("🧧" * 300 + ".png", PNG), ("a\0.png", PNG), ("...png", PNG)]
FILES += [("a.xlsx", b"PK\x03\x04" + PNG), ("a.csv", b"Date,Name,Pax\n\0,\xed\xa0\x80,1")]


@pytest.fixture(params=AREAS)
def area(request):
    who, is_theirs, accepting = AREAS[request.param]
    visit = request.getfixturevalue(who)
    walked = [
        route
        for route in filter(is_theirs, routes(visit.urlconf))
        if rule_for(route.removeprefix("admin/")) != CLOSED
    ]
    return visit, walked, accepting


def test_no_field_or_address_can_crash_a_screen(area, things):
    visit, walked, accepting = area
    tried = set()
    # An older revision's editor is the same form again, and the slowest screen of all.
    pages = [route for route in walked if values.DEPTH or not route.endswith("/revert/")]
    for form in visit.forms(path for route in pages for path in things.paths(route)):
        route = visit.route(form.path)
        if (form.method, route, *map(kind_of, form.values)) in tried:
            continue
        tried.add((form.method, route, *map(kind_of, form.values)))
        fields = {}
        for name in [*form.values, *visit.unlisted_fields(form)]:
            if (about := (form.method, route, kind_of(name), "field")) not in tried:
                tried.add(about)
                fields[name] = form.values.get(name, "")
        if "sure" in fields:  # it asks first, and its other fields are read only after a yes
            form.values["sure"] = "yes"
            visit.submit(form, {})
        for changes in values.for_form(fields, route):
            visit.submit(form, changes)
        for name in form.files:
            for file in values.some(FILES, route):
                body = encode_multipart(BOUNDARY, form.values | {name: SimpleUploadedFile(*file)})
                visit.send("POST", form.path, body, MULTIPART_CONTENT, about=f"{file!r:.80}")
    for route in walked:
        own = visit.route(things.paths(route)[0])
        reaching = [each for each in bad_addresses(route, things) if visit.route(each[1]) == own]
        for method, path in values.some(reaching, route):
            visit.send(method, path, about=method)
    assert list(visit.crashes.values()) == []
    assert [end for end in accepting if not any(end in each for each in visit.accepted)] == []


def bad_addresses(route, things):
    parts = things.paths(route)[0].split("/")
    for n, part in enumerate(route.split("/"), 1):
        if PARAMETER.search(part):
            for bad in ["0", "9" * 30, "a%00b", "%ED%A0%80", "%C2%B2", "x" * 5000]:
                path = "/".join([*parts[:n], PARAMETER.sub(bad, part), *parts[n + 1 :]])
                yield from ((method, path.replace("\\", "")) for method in ("GET", "POST"))
