"""The demo's made-up restaurants."""
