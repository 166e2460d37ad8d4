"""A ruling in plain sentences, for the analyst who has to trust it or overrule it.

Callers match on fragments of these sentences. docs/reference/rules.md lists those that must stay.
"""

from aggregation.explanations.claims import explain_claim
from aggregation.explanations.questions import explain_question
from aggregation.explanations.videos import explain_video

__all__ = ["explain_claim", "explain_question", "explain_video"]
