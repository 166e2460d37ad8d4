from verdicts.models.access import ApiKey, Invitation, Membership, PasswordLink, Role
from verdicts.models.cases import Case, Claim, Hold, Item, Question, Status, Video
from verdicts.models.counts import CaseCount, Facet
from verdicts.models.fact_checks import Duplicate, FactCheck, LikenessKey
from verdicts.models.history import Event, EventKind, VerificationResult, attach_results
from verdicts.models.inbox import Notice, NoticeKind
from verdicts.models.jobs import Job, JobKind, JobStatus
from verdicts.models.judging import Document, DocumentStatus, Judging, Passage, TokenCount
from verdicts.models.judgments import Candidate, Evidence, Frame, Judgment, Vote, judgment_model
from verdicts.models.media import Media
from verdicts.models.projects import Policy, Project
from verdicts.models.reviews import Auditor, OpenPage, Review, Skip, Stage, Worklist
from verdicts.models.saved_filters import SavedFilter
from verdicts.models.sign_offs import BatchCase, SignOff, SignOffState
from verdicts.models.submissions import Submission
from verdicts.models.uploads import Upload
from verdicts.models.users import User
from verdicts.models.webhooks import Delivery, Webhook

__all__ = [
    "ApiKey",
    "Auditor",
    "BatchCase",
    "Candidate",
    "Case",
    "CaseCount",
    "Claim",
    "Delivery",
    "Document",
    "DocumentStatus",
    "Duplicate",
    "Event",
    "EventKind",
    "Evidence",
    "Facet",
    "FactCheck",
    "Frame",
    "Hold",
    "Invitation",
    "Item",
    "Job",
    "JobKind",
    "JobStatus",
    "Judging",
    "Judgment",
    "LikenessKey",
    "Media",
    "Membership",
    "Notice",
    "NoticeKind",
    "OpenPage",
    "Passage",
    "PasswordLink",
    "Policy",
    "Project",
    "Question",
    "Review",
    "Role",
    "SavedFilter",
    "SignOff",
    "SignOffState",
    "Skip",
    "Stage",
    "Status",
    "Submission",
    "TokenCount",
    "Upload",
    "User",
    "VerificationResult",
    "Video",
    "Vote",
    "Webhook",
    "Worklist",
    "attach_results",
    "judgment_model",
]
