"""A project's settings and figures, and finding its cases."""
