"""The quality page and the learning settings."""
