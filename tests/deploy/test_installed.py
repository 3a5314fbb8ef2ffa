"""Reunion as pip installs it, away from the checkout."""

import ast
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import sysconfig
import tomllib
import venv
from importlib import metadata
from urllib.parse import urljoin

import psutil
import psycopg
import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from deploy.runtime.services.processes import free_port
from tests.fixtures.commands import Reunion, Visitor, survivors
from tests.fixtures.live import Inbox
from tests.fixtures.template import PACKAGES, ROOT


def run(*command, **options):
    ended = subprocess.run(command, capture_output=True, text=True, **options)
    assert not ended.returncode, ended.stdout + ended.stderr


def committed_copy(directory):
    """A repository of the files as they are now, less what git ignores."""
    for package in PACKAGES:
        shutil.copytree(ROOT / package, directory / package)
    for file in filter(os.path.isfile, ROOT.iterdir()):
        if file.name != ".git":
            shutil.copy(file, directory)
    git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.com"]
    for arguments in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "All"]):
        run(*git, *arguments, cwd=directory)
    return directory


def install(source, home):
    """Its `reunion` command. The libraries are this environment's, to save fetching them again."""
    venv.create(home, symlinks=True)
    run(
        sys.executable, "-m", "pip", "--python", home / "bin/python", "install", "--no-deps", source
    )
    [packages] = home.glob("lib/*/site-packages")
    (packages / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    return home / "bin/reunion"


def book_and_pay(facts, email):
    guest = Visitor(facts["restaurants"]["jixing"]["page"])
    for asset in re.findall(r'"(/static/[^"]+)"', guest.get(guest.page).text):
        assert guest.get(urljoin(guest.page, asset)).ok
    option = guest.tool("planBanquet", partySize=10)["options"][0]
    wanted = {name: option[name] for name in ("setId", "date", "sitting", "seatingType")}
    held = guest.confirm(guest.tool("reserveTable", partySize=10, **wanted), email=email)
    assert guest.post(guest.get(held["paymentUrl"]).url, {"outcome": "paid"}).ok
    invitation = Inbox(facts["mail"]).wait_for(to=email, subject="onfirmed")
    assert any(part.get_content_type() == "text/calendar" for part in invitation.walk())
    return held["reference"]


@pytest.mark.live
def test_the_demo_takes_a_paid_booking_from_a_wheel_and_after_a_crash_from_git(
    tmp_path, localhost_names
):
    source, data, port = committed_copy(tmp_path / "source"), tmp_path / "demo", free_port()
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "-w", tmp_path, source)
    from_wheel = Reunion(data, install(next(tmp_path.glob("*.whl")), tmp_path / "a"))
    from_git = Reunion(data, install(f"git+{source.as_uri()}", tmp_path / "b"))
    shutil.rmtree(source)

    with from_wheel.running("demo", "--port", port, until="is ready") as demo:
        facts = json.loads((data / "demo.json").read_text())
        logins = [*facts["restaurants"].values(), facts["operator"]]
        assert len({login["password"] for login in logins}) == 3
        assert Visitor("").get(facts["operator"]["url"]).ok
        assert Visitor("").get(facts["stripe"]).ok
        admin = facts["restaurants"]["jixing"]["admin"]
        assert "电邮" in Visitor("").get(admin, headers={"Accept-Language": "zh-CN"}).text
        first = book_and_pay(facts, "first@example.com")
        assert "already running" in from_git("demo", "--port", free_port(), fails=True)
        family = psutil.Process(demo.pid).children(recursive=True)
        os.kill(demo.pid, signal.SIGKILL)
        assert not survivors(family)

    with from_git.running("demo", "--port", port, until="is ready"):
        facts = json.loads((data / "demo.json").read_text())
        second = book_and_pay(facts, "second@example.com")
        assert Inbox(facts["mail"]).messages(to="first@example.com")
        with psycopg.connect(facts["database"]) as database:
            rows = "SELECT reference, status FROM jixing.booking_reservation"
            statuses = dict(database.execute(rows).fetchall())
        assert statuses[first] == statuses[second] == "confirmed"


def required(requirement, found):
    key = (canonicalize_name(requirement.name), frozenset(requirement.extras))
    if key not in found:
        found.add(key)
        for each in map(Requirement, metadata.requires(requirement.name) or []):
            extras = ["", *requirement.extras]
            if not each.marker or any(each.marker.evaluate({"extra": x}) for x in extras):
                required(each, found)


def test_every_library_that_is_imported_comes_with_an_install():
    found, imported = set(), set()
    for line in tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]:
        required(Requirement(line), found)
    for file in (file for package in PACKAGES for file in (ROOT / package).rglob("*.py")):
        for node in ast.walk(ast.parse(file.read_text())):
            if isinstance(node, ast.Import):
                imported |= {alias.name.partition(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and not node.level:
                imported.add(node.module.partition(".")[0])
    installed, givers = {name for name, _ in found}, metadata.packages_distributions()
    libraries = imported - sys.stdlib_module_names - set(PACKAGES)
    assert not [n for n in libraries if not installed & set(map(canonicalize_name, givers[n]))]
