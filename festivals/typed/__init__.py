"""Values as people type and paste them, read one way for every form, tool and file.

Each reader gives the value or raises a `Refusal` that says why not. None guesses.
"""

from festivals.typed.contacts import read_email, read_phone
from festivals.typed.marks import plain
from festivals.typed.sums import names_currency, read_sum

__all__ = ["names_currency", "plain", "read_email", "read_phone", "read_sum"]
