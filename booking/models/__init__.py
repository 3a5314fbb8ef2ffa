from booking.models.money import LedgerEntry, Method, Refund
from booking.models.reservation import Event, Extra, Reservation, SoldSet, Status, Table
from booking.models.review import Miss, Review
from booking.models.stock import Claim
from booking.models.task import Task
from booking.models.waitlist import WaitlistEntry

__all__ = [
    "Claim",
    "Event",
    "Extra",
    "LedgerEntry",
    "Method",
    "Miss",
    "Refund",
    "Reservation",
    "Review",
    "SoldSet",
    "Status",
    "Table",
    "Task",
    "WaitlistEntry",
]
