"""What people see: the guest page, and the owner's, desk's and operator's screens."""
