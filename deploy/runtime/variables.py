"""The environment variables that an operator sets. docs/operations.md describes each."""

import os

NAMES = (
    "PLATFORM_URL",
    "TRUSTED_PROXIES",
    "SECRET_KEY",
    "DATABASE_URL",
    "REDIS_URL",
    "EMAIL_URL",
    "EMAIL_WEBHOOK_SECRET",
    "DEFAULT_FROM_EMAIL",
    "STRIPE_SECRET_KEY",
    "STRIPE_WEBHOOK_SECRET",
    "STRIPE_ACCOUNT_WEBHOOK_SECRET",
    "S3_BUCKET",
    "S3_ENDPOINT_URL",
    "S3_REGION",
    "S3_ACCESS_KEY_ID",
    "S3_SECRET_ACCESS_KEY",
    "METRICS_TOKEN",
    "ORIGIN_TRIAL_TOKEN",
)
# Reunion sets these for its own processes.
INTERNAL = ("REUNION_DEMO", "STRIPE_API_BASE", "WHATSAPP_API_BASE", "STATIC_ROOT", "SECURE_COOKIES")


def operators_settings() -> dict[str, str]:
    return {name: os.environ[name] for name in NAMES if os.environ.get(name)}


def forget_operators_settings() -> None:
    """Keep the demo and the tests away from real services that the shell happens to name."""
    for name in NAMES + INTERNAL:
        os.environ.pop(name, None)
