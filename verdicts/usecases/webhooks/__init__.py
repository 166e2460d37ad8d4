"""Telling other systems what was decided."""
