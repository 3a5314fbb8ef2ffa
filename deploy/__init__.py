"""Settings, URLs, the `reunion` command, embedded services and the demo."""
