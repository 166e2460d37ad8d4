"""Saved filters, and acting on many cases at once."""
