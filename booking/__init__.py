"""Availability, reviews, reservations, payments, the waitlist and guests' mail."""
