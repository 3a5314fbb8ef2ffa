"""Who can sign in to the demo. Each installation makes up its own passwords."""

from deploy.runtime.installation import Installation

SLUGS = ("jixing", "orchid")
OPERATOR = "operator"


def login(installation: Installation, who: str, role: str = "owner") -> dict[str, str]:
    """The login of a demo restaurant's staff, by its slug, or of OPERATOR."""
    username = "operator@reunion.example" if who == OPERATOR else f"{role}@{who}.example"
    password = installation.secret(f"demo_{who}_{role}", length=6)
    return {"username": username, "password": password}
