"""What guests and staff are told."""
