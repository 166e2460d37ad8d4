"""Rates: how common each label truly is, from the machine's verdicts and a random sample of labels."""
