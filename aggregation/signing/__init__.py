"""Signing off a batch: what to review, and how many verdicts can still be wrong. docs/reference/sign-off.md argues it."""
