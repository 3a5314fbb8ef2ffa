"""The changes that come of talking to Stripe."""
