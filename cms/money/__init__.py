"""Staff screens for money: what needs attention, payments by hand, Stripe and the report."""
