"""Restaurants, their domains and schemas, and the job queue."""
