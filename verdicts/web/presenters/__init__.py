"""Turning stored cases and results into what templates show. Nothing here writes."""
