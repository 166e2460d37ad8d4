"""Signing off a batch: what to review, and how many verdicts can still be wrong. See docs/reference/sign-off.md."""
