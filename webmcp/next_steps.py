"""What an agent can do after each kind of refusal. No owner's or guest's words are in these."""

from festivals.refusals import Code

_ANOTHER = "Offer the guest any alternatives here, or call planBanquet or searchTakeaway for more."
_WAIT = (
    "Offer the guest any alternatives here, or call joinWaitlist with the same input. "
    "In a browser, it is in the home view."
)
_CALL = "Ask the guest to phone the restaurant."

NEXT_STEPS: dict[str, str] = {
    Code.INVALID_INPUT: "Correct the field as the message says, and call again. "
    "If only the guest knows the value, ask them.",
    Code.NOT_FOUND: "Check what you sent with the guest. If they have lost their reference or "
    "link, call sendMyLinks with their phone.",
    Code.NOT_OPEN: "Try again from opensAt, if it is given. Otherwise ask the guest to phone.",
    Code.SITTING_CLOSED: _ANOTHER,
    Code.SEATING_NOT_ALLOWED: _ANOTHER,
    Code.MENU_NOT_OFFERED: _ANOTHER,
    Code.SOLD_OUT: _ANOTHER,
    Code.OFFER_NOT_VALID: "Tell the guest why, and call again without the code or offerId.",
    Code.STALE_REVIEW: "Give the guest the fresh confirmUrl if there is one, or else call again.",
    Code.TOO_LATE: f"{_CALL} Or offer any alternatives here.",
    Code.DECLINED: "Ask the guest what they would like instead. Do not repeat the call unasked.",
    Code.CODE_REQUIRED: "The guest types the code that they were sent into the review.",
    Code.RATE_LIMITED: f"Do not try again now. {_CALL}",
    Code.UNAVAILABLE: "Try again in a minute.",
    "REVIEW_OPEN": "Wait for the guest to answer the open review.",
}


def next_step(code: str, *, may_wait: bool) -> str:
    return _WAIT if may_wait and code == Code.SOLD_OUT else NEXT_STEPS[code]
