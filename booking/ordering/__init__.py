"""What is asked for, and its price. Nothing here reads the database."""
