"""A module for each kind of case. Shared code asks `kind.spec`, and never compares a kind's name."""
