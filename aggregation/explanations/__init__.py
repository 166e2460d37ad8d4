"""A ruling in plain sentences, for the analyst who has to trust it or overrule it.

Callers match on fragments of these sentences. docs/reference/rules.md lists those that must stay.
"""
