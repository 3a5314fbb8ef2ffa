"""Finding tables that fit a party."""
