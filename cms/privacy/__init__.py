"""The privacy notice, how long guests' details are kept, erasing them, and the full export."""
