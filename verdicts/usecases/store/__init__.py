"""Putting cases into the database, changing them under their locks, and reading them back."""
