"""The admin's screens for importing and exporting a booking book."""
