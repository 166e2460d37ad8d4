"""The Django project: stores cases, aggregates them, and puts the doubtful ones before a person."""
