"""What an analyst does with a case's judgments and media."""
