"""Staff screens for families and their invitations."""
