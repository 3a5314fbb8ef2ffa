"""`reunion demo`."""

import json
from typing import Any
from urllib.parse import urljoin, urlsplit

from deploy.demos.logins import OPERATOR, SLUGS, login
from deploy.runtime.installation import Installation, OperatorError, write_private
from deploy.runtime.services.processes import LOOPBACK, listens
from deploy.runtime.stack import Stack, check_port, fetch
from deploy.runtime.terminal import stage, terminal
from deploy.runtime.variables import forget_operators_settings


def run(*, port: int, no_bookings: bool) -> None:
    installation = Installation.from_environment()
    facts_file = installation.path / "demo.json"
    was_served = installation.remembered() and "REUNION_DEMO" not in installation.remembered()
    if was_served and not (installation.path / "stripe").exists():
        raise OperatorError(
            f"{installation.path} is a real installation. Give the demo another --data."
        )
    forget_operators_settings()
    settings = {
        "REUNION_DEMO": "1",
        "PLATFORM_URL": f"http://localhost:{port}",
        "TRUSTED_PROXIES": "127.0.0.0/8,::1",
        "STATIC_ROOT": str(installation.path / "static"),
        "DEFAULT_FROM_EMAIL": "bookings@reunion.example",
    }
    with Stack(installation, settings, quiet=True) as stack:
        stack.claim()
        facts_file.unlink(missing_ok=True)
        check_port(LOOPBACK, port)
        with stage("Starting PostgreSQL, Valkey, Mailpit and the stand-ins"):
            database = stack.start_postgres()
            stack.start_valkey()
            inbox = stack.start_mailpit()
            standin_port = stack.start_standin()
            stack.processes["stripe"].wait_until(lambda: listens(standin_port))
        installation.remember(settings)
        stack.prepare("static-files", "demo-data" if no_bookings else "demo-data-and-bookings")
        with stage("Starting the web server and the workers"):
            stack.start_web(LOOPBACK, port, processes=2)
            stack.start_worker(processes=2)
            stack.start_beat()
            stack.wait_for_web()

        def announce() -> None:
            console = f"{settings['PLATFORM_URL']}/console/"
            facts = {
                "restaurants": {slug: _restaurant(installation, slug, port) for slug in SLUGS},
                "operator": {"url": console, **login(installation, OPERATOR)},
                "platform": f"{settings['PLATFORM_URL']}/",
                "mail": inbox.url,
                "whatsapp": f"{settings['WHATSAPP_API_BASE']}/",
                "stripe": f"{settings['STRIPE_API_BASE']}/",
                "database": database.url(),
            }
            write_private(facts_file, json.dumps(facts, indent=2))
            _print(facts, installation)

        announce()
        stack.supervise(after_restart=announce)  # a restore may bring other logins


def _restaurant(installation: Installation, slug: str, port: int) -> dict[str, Any]:
    """Its addresses, once they answer. Its root leads to the festival that is on sale."""
    host = f"{slug}.localhost:{port}"
    page = urljoin(f"http://{host}/", fetch(port, host, "/").getheader("Location", ""))
    for path in (urlsplit(page).path, "/admin/login/"):
        if (status := fetch(port, host, path).status) >= 500:
            raise OperatorError(
                f"{host}{path} answers {status}. See {installation.path}/logs/web.log."
            )
    staff = {role: login(installation, slug, role) for role in ("manager", "desk", "kitchen")}
    admin = f"http://{host}/admin/"
    return {"page": page, "admin": admin, **login(installation, slug), "staff": staff}


def _print(facts: dict[str, Any], installation: Installation) -> None:
    def row(label: str, url: str, who: dict[str, str] | None = None) -> None:
        terminal.print(f"  {label:<16} {url}")
        if who:
            terminal.print(f"  {'':<16} sign in as {who['username']} with {who['password']}")

    terminal.print("\nReunion 团圆 is ready. Both restaurants are made up.\n", style="bold")
    for slug, restaurant in facts["restaurants"].items():
        row(f"{slug} page", restaurant["page"])
        row(f"{slug} admin", restaurant["admin"], restaurant)
    row("other roles", f"a manager, the desk and the kitchen: see {installation.path}/demo.json")
    row("console", facts["operator"]["url"], facts["operator"])
    row("mail inbox", facts["mail"])
    row("Stripe stand-in", facts["stripe"])
    row("WhatsApp inbox", facts["whatsapp"])
    terminal.print(f"\nData and logs are in {installation.path}. Ctrl-C stops everything.")
