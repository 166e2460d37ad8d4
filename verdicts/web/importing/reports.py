"""An import's report, as the preview and the outcome show it."""

from collections.abc import Mapping
from typing import Any

from aggregation.wording import listing
from verdicts.usecases.importing.file_policies import PolicyStatus
from verdicts.web.importing.pointers import Pointers
from verdicts.web.presenters.policy import FIELD_NAMES
from verdicts.web.wording import words


def present_report(report: Mapping[str, Any], pointers: Pointers, *, is_stored: bool) -> dict[str, Any]:
    policy, cautions = report.get("policy"), report.get("cautions", [])
    return {
        **report,
        "cautions": [pointers.reword(note) for note in cautions],
        "notes": [
            pointers.reword(note)
            for note in report["notes"]
            if note not in cautions and note not in report.get("policy_notes", ())
        ],
        "problems": [each | {"message": pointers.reword(each["message"])} for each in report["problems"]],
        "policy": policy and _policy(policy, is_stored=is_stored),
    }


def _policy(policy: Mapping[str, Any], *, is_stored: bool) -> dict[str, Any]:
    status, theirs = policy["status"], f"The file’s policy (version {policy['version']})"
    names = [FIELD_NAMES.get(name, words(name)).lower() for name in policy["differences"]]
    differs = f"It differs from the project’s in {listing(names)}." if names else ""
    keeps = "The project keeps its own, so aggregating these cases again can change their verdicts."
    sentences = {
        PolicyStatus.SAME: f"{theirs} is the same as the project’s.",
        PolicyStatus.RESTORED: f"{theirs} was put in force."
        if is_stored
        else f"{theirs} will be put in force. {differs}",
        PolicyStatus.OFFERED: f"{theirs} is not in force. {differs} {keeps}",
        PolicyStatus.UNKNOWN: f"{theirs} is named, but its settings are not in this file. {keeps}",
    }
    return {
        "words": sentences[status],
        "is_warning": status in (PolicyStatus.OFFERED, PolicyStatus.UNKNOWN),
        "is_offered": status == PolicyStatus.OFFERED,
        "is_a_choice": status in (PolicyStatus.OFFERED, PolicyStatus.RESTORED),
        "is_taken": status == PolicyStatus.RESTORED,
    }
