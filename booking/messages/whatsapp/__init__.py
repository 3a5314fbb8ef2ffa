"""WhatsApp as a channel: by the desk's own hand, or through a connected Cloud API account."""
