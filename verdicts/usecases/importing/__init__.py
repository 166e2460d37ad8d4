"""Importing a file of cases: one way in for the command, the page and the route."""
