from booking.models.message import Message
from booking.models.money import (
    Checkout,
    Company,
    LedgerEntry,
    Memo,
    Method,
    Refund,
    StrayPayment,
    TransferReceipt,
)
from booking.models.reservation import Event, Extra, Reservation, SoldSet, Status, Table
from booking.models.review import Attempt, Review, VerificationCode
from booking.models.stock import Claim
from booking.models.task import Task
from booking.models.waitlist import WaitlistEntry

__all__ = [
    "Attempt",
    "Checkout",
    "Claim",
    "Company",
    "Event",
    "Extra",
    "LedgerEntry",
    "Memo",
    "Message",
    "Method",
    "Refund",
    "Reservation",
    "Review",
    "SoldSet",
    "Status",
    "StrayPayment",
    "Table",
    "Task",
    "TransferReceipt",
    "VerificationCode",
    "WaitlistEntry",
]
