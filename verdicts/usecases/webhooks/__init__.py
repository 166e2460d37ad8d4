"""Telling other systems what was decided."""

from verdicts.usecases.webhooks.sending import send_due

__all__ = ["send_due"]
