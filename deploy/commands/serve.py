"""`reunion serve`."""

import os
import re
from ipaddress import ip_network

from deploy.runtime import mail
from deploy.runtime.installation import Installation, OperatorError
from deploy.runtime.stack import Stack, check_port
from deploy.runtime.terminal import stage, terminal
from deploy.runtime.variables import forget_operators_settings, operators_settings

ROLES = ["web", "worker", "beat"]
SHARED_BY_ALL_ROLES = ["PLATFORM_URL", "DATABASE_URL", "REDIS_URL", "SECRET_KEY"]
ADDRESS = re.compile(r"(?P<scheme>https?)://(?P<host>[a-z0-9.-]+)(:[0-9]{1,5})?/?")
SCHEMES = {
    "DATABASE_URL": ["postgresql", "postgres"],
    "REDIS_URL": ["redis", "rediss", "redis+socket"],
    "EMAIL_URL": ["smtp+tls", "smtp+ssl", "smtp", *mail.PROVIDERS],
}


def run(*, host: str, port: int, only: list[str] | None, web: int | None, workers: int) -> None:
    installation, roles = Installation.from_environment(), only or ROLES
    settings = operators_settings()
    forget_operators_settings()
    check(settings, apart=bool(only))
    if "REUNION_DEMO" in installation.remembered() and "DATABASE_URL" not in settings:
        terminal.print("This data was a demo's, and its made-up restaurants are served too.")
    settings.setdefault("PLATFORM_URL", f"http://localhost:{port}")
    settings |= {"SECURE_COOKIES": "1", "STATIC_ROOT": str(installation.path / "static")}
    with Stack(installation, settings, quiet=False) as stack:
        # Roles that run apart keep no services here, so several may share a data directory.
        if not only:
            stack.claim()
        if "web" in roles:
            check_port(host, port)
        if "DATABASE_URL" not in settings:
            with stage(f"Starting PostgreSQL in {installation.path}"):
                stack.start_postgres()
        if "REDIS_URL" not in settings:
            with stage("Starting Valkey"):
                stack.start_valkey()
        installation.remember(settings)
        stack.prepare("static-files", "pooler" if only else "database")
        if "worker" in roles:
            stack.start_worker(workers)
        if "beat" in roles:
            stack.start_beat()
        if "web" in roles:
            stack.start_web(host, port, web or min(os.cpu_count() or 1, 8))
            stack.wait_for_web()
            terminal.print(f"Listening on {host}:{port}.")
        terminal.print(f"Running {', '.join(roles)} for {settings['PLATFORM_URL']}/console/")
        stack.supervise(backups="DATABASE_URL" not in settings)


def check(settings: dict[str, str], *, apart: bool) -> None:
    if apart and (missing := [name for name in SHARED_BY_ALL_ROLES if name not in settings]):
        raise OperatorError(f"--only needs {', '.join(missing)}, set the same for every role.")
    if "SECRET_KEY" in settings and len(settings["SECRET_KEY"]) < 50:
        raise OperatorError(
            "SECRET_KEY is under 50 characters. Make one with `openssl rand -hex 32`."
        )
    url = ADDRESS.fullmatch(settings.get("PLATFORM_URL", "http://localhost").lower())
    if not url:
        raise OperatorError(
            "PLATFORM_URL is an address with no path, such as https://book.example.com."
        )
    if url["scheme"] == "http" and not f".{url['host']}".endswith(".localhost"):
        raise OperatorError("PLATFORM_URL must start with https://, unless its host is localhost.")
    if url["scheme"] == "https" and "TRUSTED_PROXIES" not in settings:
        raise OperatorError("HTTPS ends at a proxy: name it in TRUSTED_PROXIES, such as 127.0.0.1.")
    for name, schemes in SCHEMES.items():
        if name in settings and settings[name].partition("://")[0] not in schemes:
            raise OperatorError(
                f"{name} must start with {' or '.join(f'{s}://' for s in schemes)}."
            )
    _check_provider(settings)
    for network in settings.get("TRUSTED_PROXIES", "").replace(",", " ").split():
        try:
            ip_network(network)
        except ValueError as error:
            raise OperatorError(f"TRUSTED_PROXIES: {error}.") from error


def _check_provider(settings: dict[str, str]) -> None:
    url = settings.get("EMAIL_URL", "")
    if not (provider := mail.provider_of(url)):
        return
    if set(needed := mail.PROVIDERS[provider]) - set(mail.options_of(url)):
        raise OperatorError(f"EMAIL_URL must be {provider}://?{'=…&'.join(needed)}=…")
    if len(settings.get("EMAIL_WEBHOOK_SECRET", "")) < 32:
        raise OperatorError(
            f"{provider.title()} reports bounces only with EMAIL_WEBHOOK_SECRET, of 32 characters"
            " or more. Make one with `openssl rand -hex 32`."
        )
