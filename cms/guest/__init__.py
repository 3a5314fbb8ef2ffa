"""The published page: what guests see."""
