"""Refusals, in the shape of Stripe's."""

from typing import Any


class ApiError(Exception):
    def __init__(
        self,
        message: str,
        *,
        status: int = 400,
        code: str | None = None,
        kind: str = "invalid_request_error",
    ) -> None:
        super().__init__(message)
        self.status = status
        self.body: dict[str, Any] = {"error": {"type": kind, "code": code, "message": message}}


def missing(what: str) -> ApiError:
    return ApiError(f"No such {what}", status=404, code="resource_missing")
