"""What agents see: tool definitions, their schemas, and the endpoints that serve them."""
