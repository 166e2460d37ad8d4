"""Accounts, keys and roles."""
