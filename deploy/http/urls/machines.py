"""What proxies and monitors ask for. It is served on any host, and outside any restaurant."""

from deploy.http import monitoring
from tenants import domains
from tenants.middleware import Handler

MACHINE_PATHS: dict[str, Handler] = {
    "/healthz": monitoring.health,
    "/readyz": monitoring.readiness,
    "/metrics": monitoring.metrics,
    "/tls/allowed": domains.allow_certificate,
    domains.CHALLENGE_PATH: domains.answer_challenge,
}
