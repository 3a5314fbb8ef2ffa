"""Stripe itself: the gateway, and how it is waited for."""
