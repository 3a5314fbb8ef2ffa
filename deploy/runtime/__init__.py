"""An installation's data directory, its services and its processes."""
