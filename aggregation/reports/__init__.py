"""Figures as tables, sentences and charts, for a terminal, a notebook or a page."""
