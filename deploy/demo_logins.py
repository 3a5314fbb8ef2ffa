"""Who can sign in to the demo. Each installation makes up its own passwords."""

from deploy.installation import Installation

SLUGS = ("jixing", "orchid")
OPERATOR = "operator"


def login(installation: Installation, who: str) -> dict[str, str]:
    """The login of a demo restaurant's owner, by its slug, or of OPERATOR."""
    username = "operator@reunion.example" if who == OPERATOR else f"owner@{who}.example"
    return {"username": username, "password": installation.secret(f"demo_{who}", length=6)}
