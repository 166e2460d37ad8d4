"""Models that make judgments. They know nothing of Django, and load their libraries only when they are used."""
