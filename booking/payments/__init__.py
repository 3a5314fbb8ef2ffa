"""Money: the ledger, refunds, receipts and the report."""
