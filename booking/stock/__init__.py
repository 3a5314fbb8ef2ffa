"""Tables and add-ons: the lock, the count, and what each reservation has taken."""
