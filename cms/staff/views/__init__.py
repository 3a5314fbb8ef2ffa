"""Signing in, a person's own account, and the owner's list of staff."""
