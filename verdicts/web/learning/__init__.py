"""The Quality and Judges pages, and the learning settings."""
