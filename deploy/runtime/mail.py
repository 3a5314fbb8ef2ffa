"""What EMAIL_URL names: an SMTP server, or a provider's API."""

from typing import Any
from urllib.parse import parse_qsl, urlsplit

lazy import environ

# Those that say what became of each mail, with what their address must give.
PROVIDERS = {
    "brevo": ["api_key"],
    "mailgun": ["api_key", "webhook_signing_key"],
    "postmark": ["server_token"],
}
WAIT_SECONDS = 15


def provider_of(url: str) -> str:
    return scheme if (scheme := urlsplit(url).scheme) in PROVIDERS else ""


def options_of(url: str) -> dict[str, str]:
    return dict(parse_qsl(urlsplit(url).query))


def anymail(url: str, webhook_secret: str) -> dict[str, Any]:
    prefix = provider_of(url)
    return {f"{prefix}_{name}".upper(): value for name, value in options_of(url).items()} | {
        "REQUESTS_TIMEOUT": WAIT_SECONDS,
        "WEBHOOK_SECRET": webhook_secret and f"reunion:{webhook_secret}",
    }


def mailer(url: str) -> dict[str, Any]:
    if provider := provider_of(url):
        return {"BACKEND": f"anymail.backends.{provider}.EmailBackend"}
    server = environ.Env.email_url_config(url)
    return {
        "BACKEND": "django.core.mail.backends.smtp.EmailBackend",
        "OPTIONS": {
            "host": server["EMAIL_HOST"],
            "port": server["EMAIL_PORT"],
            "username": server["EMAIL_HOST_USER"],
            "password": server["EMAIL_HOST_PASSWORD"],
            "use_tls": server.get("EMAIL_USE_TLS"),
            "use_ssl": server.get("EMAIL_USE_SSL"),
            "timeout": WAIT_SECONDS,
        },
    }
