"""Booking books: reading a restaurant's own into Reunion, and writing Reunion's out."""
