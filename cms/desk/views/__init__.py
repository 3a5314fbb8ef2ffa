"""One screen to a module."""
