"""Signing off a batch on the desk. Whatever changes a sign-off locks its project first, and then cases."""
