"""A person sends a case to review."""

from django.db import transaction
from django.utils import timezone

from aggregation.errors import InvalidInput
from aggregation.text import clean_text
from verdicts.models import Case, EventKind, Hold, User


@transaction.atomic
def flag_case(*, case: Case, reason: str, by: User) -> Case:
    reason = clean_text(reason).strip()
    if not reason:
        raise InvalidInput.at(
            "reason", "is required: say what the reviewer should look at", case=case.external_id
        )
    case = Case.objects.locked().get(pk=case.pk)
    case.holds = tuple({*case.holds, Hold.FLAGGED})
    case.updated_at = timezone.now()
    case.update_standing()
    case.save(update_fields=["holds", "updated_at", *Case.STANDING_FIELDS])
    case.events.create(kind=EventKind.FLAGGED, revision=case.revision, by=by, note=reason)
    return case
