"""The policies of an export: those that made its results, and the one that was in force."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import Any

from django.db import transaction

from aggregation.errors import InvalidInput
from aggregation.labels import Kind
from aggregation.parsing.metadata import storable
from aggregation.policy import Policy as Rules
from aggregation.policy import parse_policy
from aggregation.wording import listing
from verdicts.formats.history import History, PastPolicy, digest_of
from verdicts.models import Policy, Project, User
from verdicts.usecases.projects.configuring import lock_project, set_policy

_LACKING = (
    "The file lacks the settings of policy {versions}, which the whole export has on an earlier line. "
    "Results are restored without them."
)
_SEVERAL = "The file joins exports that were made under different policies, so the project keeps its own."
_CAN_CHANGE = "The project keeps its own, so aggregating again can change verdicts."


class PolicyChoice(StrEnum):
    """Whose policy is in force after an import."""

    FILE = "file"
    PROJECT = "project"


class PolicyStatus(StrEnum):
    RESTORED = "restored"
    SAME = "same"
    OFFERED = "offered"
    UNKNOWN = "unknown"


@dataclass(frozen=True)
class FilePolicy:
    """The policy that was in force at the export, and what the import does with it."""

    version: int
    status: PolicyStatus
    differences: tuple[str, ...] = ()
    # Of its settings as the project keeps them, by which it is found when it is taken up later.
    digest: str = ""

    @property
    def notes(self) -> list[str]:
        start = f"The file was exported under another policy (version {self.version})"
        if self.status is PolicyStatus.UNKNOWN:
            return [f"{start}, whose settings it lacks. {_CAN_CHANGE}"]
        if self.status is PolicyStatus.OFFERED:
            return [f"{start}, which differs in {listing(self.differences)}. {_CAN_CHANGE}"]
        return []


class FilePolicies:
    """An export gives each policy's settings once, and its lines may since have been sorted, split or filtered."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._written: dict[str, Any] = {}
        self._lent: set[str] = set()
        self._used: dict[str, int] = {}
        self._declared: dict[str, PastPolicy] = {}
        self._newest: tuple[datetime, PastPolicy] | None = None
        self._settings: dict[str, dict[str, Any]] = {}

    def collect(self, history: object) -> None:
        """From a history that is not checked yet, since good cases need the policies on a bad one's line."""
        if isinstance(history, dict) and isinstance(written := history.get("policies"), dict):
            self._written.update(written)

    def see(self, history: History) -> None:
        """Takes the settings out of a sound history."""
        self._written.update(history.policies)
        history.policies = {}
        if history.policy:
            self._declared[history.policy.digest] = history.policy
        for result in history.results:
            self._used[result.policy.digest] = result.policy.version
            if self._newest is None or result.at >= self._newest[0]:
                self._newest = result.at, result.policy

    def lend(self, record: object) -> None:
        """Gives a rejected line the policies that the rejects lack so far, so that they stand alone."""
        history = record.get("history") if isinstance(record, dict) else None
        if not isinstance(history, dict) or not isinstance(own := history.get("policies", {}), dict):
            return
        if lent := {digest: self._written[digest] for digest in self._written.keys() - self._lent}:
            history["policies"] = dict(sorted(lent.items())) | own
            self._lent |= lent.keys()

    def settle(self, choice: PolicyChoice | None, *, as_lead: bool) -> FilePolicy | None:
        """Once the whole file is read. With no choice, only a project that nobody has used takes its policy."""
        past = self._in_force()
        if choice is PolicyChoice.FILE and not as_lead:
            raise InvalidInput.at("policy", "only a lead can put the file's policy in force")
        if self._used or past:
            self._find_settings()
        settings = self._settings.get(past.digest) if past else None
        if choice is PolicyChoice.FILE and settings is None:
            raise InvalidInput.at("policy", "the file does not hold the one policy that was in force")
        if past is None:
            return None
        if settings is None:
            return FilePolicy(past.version, PolicyStatus.UNKNOWN)
        theirs, ours = (
            self._rules(settings),
            self._project.policy.rules if self._project.pk else self._rules({}),
        )
        differences = tuple(name for name, value in theirs if value != getattr(ours, name))
        if not differences:
            status = PolicyStatus.SAME
        elif choice is PolicyChoice.FILE or (choice is None and as_lead and _is_unused(self._project)):
            status = PolicyStatus.RESTORED
        else:
            status = PolicyStatus.OFFERED
        return FilePolicy(past.version, status, differences, digest_of(settings))

    @property
    def notes(self) -> list[str]:
        versions = sorted({version for digest, version in self._used.items() if digest not in self._settings})
        notes = [_LACKING.format(versions=listing(list(map(str, versions[:20]))))] if versions else []
        return [*notes, _SEVERAL] if len(self._declared) > 1 else notes

    @transaction.atomic
    def store(self, project: Project, policy: FilePolicy, by: User | None) -> None:
        """Before any case, so that those that are still to be aggregated get the right policy."""
        lock_project(project)
        past = self._in_force()
        if past and policy.status is PolicyStatus.OFFERED:
            self.rows(project, [past])
        elif past and policy.status is not PolicyStatus.UNKNOWN:
            rules, latest = self._rules(self._settings[past.digest]), project.own_policies.latest("version")
            goes_on = past.version > latest.version and not project.cases.exists()
            if goes_on or policy.status is PolicyStatus.RESTORED:
                # Under its own number it is the very policy of the restored results.
                version = past.version if goes_on else None
                set_policy(project=project, settings=rules.model_dump(mode="json"), by=by, version=version)

    def rows(self, project: Project, wanted: list[PastPolicy]) -> dict[tuple[int, str], int]:
        """The project's row for each version and digest, added if it has none. Unknown settings are empty."""
        names = {(each.version, each.digest) for each in wanted}
        stored = project.policies.filter(version__in={version for version, _ in names}).order_by(
            "-is_imported"
        )
        known = {(each.version, digest_of(each.settings)): each.pk for each in stored}
        rows = {}
        for version, digest in sorted(names):
            settings = self._settings.get(digest, {})
            if (name := (version, digest_of(settings))) not in known:
                known[name] = project.policies.create(version=version, settings=settings, is_imported=True).pk
            rows[version, digest] = known[name]
        return rows

    def _in_force(self) -> PastPolicy | None:
        """Format 1 does not say, and the policy of its newest result is the nearest thing."""
        if self._declared:
            return next(iter(self._declared.values())) if len(self._declared) == 1 else None
        return self._newest[1] if self._newest else None

    def _find_settings(self) -> None:
        """In the file, or else in the project, which has them if it took an earlier part of the export."""
        wanted = self._used.keys() | self._declared.keys()
        for digest in wanted & self._written.keys():
            with suppress(ValueError):
                if settings := storable(self._written[digest], max_depth=64):
                    self._rules(settings)
                    self._settings[digest] = settings
        if lacking := wanted - self._settings.keys():
            stored = self._project.policies.values_list("settings", flat=True) if self._project.pk else []
            for settings in (self._rules({}).model_dump(mode="json"), *stored):
                if settings and (digest := digest_of(settings)) in lacking:
                    self._settings[digest] = settings

    def _rules(self, settings: Mapping[str, Any]) -> Rules:
        return parse_policy(settings, Kind(self._project.kind))


def take_up_policy(*, project: Project, version: int, digest: str, by: User) -> Policy:
    """Put in force the policy that an import offered."""
    if (offered := _offered(project, version, digest)) is None:
        raise InvalidInput.at("", "only a lead's import keeps the file's policy; import the file again")
    return set_policy(project=project, settings=offered.settings, by=by)


def is_in_force(project: Project, *, version: int, digest: str) -> bool:
    """Whether the policy that an import offered has since been taken up."""
    offered = _offered(project, version, digest)
    return offered is not None and offered.rules == project.policy.rules


def _offered(project: Project, version: int, digest: str) -> Policy | None:
    stored = project.policies.filter(version=version)
    return next((each for each in stored if digest_of(each.settings) == digest), None)


def _is_unused(project: Project) -> bool:
    return not project.pk or (not project.cases.exists() and project.own_policies.count() == 1)
