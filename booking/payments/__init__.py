"""Money: the ledger, Stripe, transfers and refunds."""
