from booking.models.money import (
    Checkout,
    Company,
    LedgerEntry,
    Method,
    Refund,
    StrayPayment,
    TransferReceipt,
)
from booking.models.reservation import Event, Extra, Reservation, SoldSet, Status, Table
from booking.models.review import FailedLookup, Review
from booking.models.stock import Claim
from booking.models.task import Task
from booking.models.waitlist import WaitlistEntry

__all__ = [
    "Checkout",
    "Claim",
    "Company",
    "Event",
    "Extra",
    "FailedLookup",
    "LedgerEntry",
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
    "WaitlistEntry",
]
