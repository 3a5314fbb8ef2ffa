from booking.models.family import Family, Invitation, Visit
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
from booking.models.statement import BankLine, Statement
from booking.models.stock import Claim
from booking.models.task import Task
from booking.models.waitlist import WaitlistEntry
from booking.models.whatsapp import Reply, Stop, WhatsAppAccount

__all__ = [
    "Attempt",
    "BankLine",
    "Checkout",
    "Claim",
    "Company",
    "Event",
    "Extra",
    "Family",
    "Invitation",
    "LedgerEntry",
    "Memo",
    "Message",
    "Method",
    "Refund",
    "Reply",
    "Reservation",
    "Review",
    "SoldSet",
    "Statement",
    "Status",
    "Stop",
    "StrayPayment",
    "Table",
    "Task",
    "TransferReceipt",
    "VerificationCode",
    "Visit",
    "WaitlistEntry",
    "WhatsAppAccount",
]
