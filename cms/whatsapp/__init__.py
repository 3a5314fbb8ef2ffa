"""Staff screens for WhatsApp: the To send list, replies, and connecting an account."""
