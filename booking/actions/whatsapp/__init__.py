"""What WhatsApp tells a restaurant: reports on its messages, and guests' replies."""
