"""Checking a whole file, in itself and against what is stored, without writing to the desk's database."""

from collections import Counter
from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, islice
from typing import Any, BinaryIO

from aggregation import cases as values
from aggregation.errors import InvalidInput, Problem
from aggregation.labels import Kind
from aggregation.policy import Policy, parse_policy
from aggregation.progress import Progress
from aggregation.reading.advice import with_controls
from verdicts.formats.history import parse_history
from verdicts.formats.reading import CaseFile, Entry, Rejects
from verdicts.models import Case, Project
from verdicts.usecases.importing.file_policies import FilePolicies, PolicyChoice
from verdicts.usecases.importing.histories import Exported, check_history
from verdicts.usecases.importing.label_lists import Census, LabelList
from verdicts.usecases.importing.parts import as_addition, under_stored_id
from verdicts.usecases.importing.report import Report
from verdicts.usecases.importing.staging import Plain, Ready, Sent, Staging
from verdicts.usecases.store.case_values import BATCH_CASES, in_batches
from verdicts.usecases.store.ingest import load_updates, misfit
from verdicts.usecases.store.resend_rules import CASE_FIELDS, CaseUpdate, Effect

_JOINED = "Cases that repeat an earlier id, and were joined to it"
_SUPERSEDED = "Cases that were passed over, because a later one with the same id replaces them"
_KNOWN = "Histories that were passed over, because the project already has their cases"
_CHANGED = "Histories that were passed over, because the file has other cases with the same id"
_NOT_A_LEAD = "Histories that were passed over, because only a lead can import them"


@dataclass
class Check:
    """`project` is unsaved if it is new, and then takes the kind of the first sound case."""

    file: CaseFile
    project: Project
    staging: Staging
    as_lead: bool
    replace: bool
    rejects: BinaryIO | None = None
    policy: PolicyChoice | None = None
    labels: LabelList | None = None
    census: Census = field(default_factory=Census)
    report: Report = field(default_factory=Report)
    _remarks: Counter[str] = field(default_factory=Counter)
    _compared: int = 0

    def run(self, progress: Progress) -> Report:
        """Leaves the good cases in the staging's batches."""
        if self.labels and not self.as_lead:
            raise InvalidInput.at("labels", "only a lead can put labels in the policy")
        for entry in self.file:
            self._read(entry)
            progress("Reading", self.file.progress)
        for updates in self._updates():
            if batch := [ready for update in updates if (ready := self._compare(update))]:
                self.staging.add_batch(batch)
            progress("Checking", self._compared / self.staging.size)
        remarks = (f"{remark}: {count:,}." for remark, count in self._remarks.items() if count)
        self.report.format = self.file.format
        self.report.policy = policy = self.policies.settle(self.policy, as_lead=self.as_lead)
        self.report.cautions = [*self.file.cautions]
        if self.report.good:
            self.report.cautions += self.census.cautions(Kind(self.project.kind), self.rules)
        of_policies = [*self.policies.notes, *(policy.notes if policy else ())]
        of_policies += self.labels.notes() if self.labels else []
        self.report.notes = [*self.file.notes, *self.report.cautions, *of_policies, *remarks]
        return self.report

    @cached_property
    def rules(self) -> Policy:
        """The policy that the cases will be aggregated under, unless an export brings its own."""
        if self.labels:
            return self.labels.applied_to(self.project)
        return self.project.policy.rules if self.project.pk else parse_policy({}, Kind(self.project.kind))

    @cached_property
    def policies(self) -> FilePolicies:
        return FilePolicies(self.project)

    def _read(self, entry: Entry) -> None:
        self.policies.collect(entry.history)
        if (case := entry.case) is None:
            return self._reject(entry, entry.problems)
        self.project.kind = self.project.kind or case.kind
        has_history, rules = entry.history is not None, self.rules
        if problem := misfit(self.project, case, is_restored=has_history, rules=rules):
            return self._reject(entry, [problem])
        if case.kind.spec.has_own_labels and not has_history:
            self.census.see(case)
        try:
            if entry.is_part and all(column.field != "id" for column in self.file.columns):
                case = under_stored_id(case, self.project)
            exported = self._exported(case, entry.history) if has_history else None
        except InvalidInput as error:
            return self._reject(entry, error.problems)
        kept = Entry(
            entry.line, case, original=entry.original if self.rejects else None, is_part=entry.is_part
        )
        return self.staging.add(Sent(case, exported, kept, has_history))

    def _exported(self, case: values.Case, data: object) -> Exported | None:
        history = parse_history(data)
        exported = check_history(case, history, as_lead=self.as_lead)
        self.policies.see(history)
        return exported

    def _updates(self) -> Iterator[list[CaseUpdate | Plain]]:
        """One for each id, in runs that can be held in memory and stored in a short transaction."""
        cases = self.project.cases.all() if self.project.pk else Case.objects.none()
        for weights, plain in self.staging.ids(BATCH_CASES):
            found = cases.filter(external_id__in=weights)
            for id_, count in found.values_list("external_id", "judgment_count"):
                weights[id_] = max(weights[id_], count)
            for ids in in_batches(weights, weights.__getitem__):
                stored = load_updates(self.project, cases.filter(external_id__in=ids))
                yield [stored.get(id_) or plain.get(id_) or CaseUpdate.new(self.project, id_) for id_ in ids]

    def _compare(self, update: CaseUpdate | Plain) -> Ready | Plain | None:
        """An id's cases become one post, so that importing the file again finds nothing to change."""
        if isinstance(update, Plain):
            self._compared += 1
            self.report.tally.cases[Effect.ADDED] += 1
            self.report.tally.judgments[Effect.ADDED] += update.judgments
            return update
        all_sent = self._sent_as(update.case.external_id)
        first_two = list(islice(all_sent, 2))
        sent = first_two[0] if len(first_two) == 1 else self._join(chain(first_two, all_sent), update)
        if sent is None:
            return None
        try:
            case = as_addition(sent.case, update, replacing=self.replace) if sent.entry.is_part else sent.case
            post = update.post(case, replace=self.replace)
        except InvalidInput as error:
            self._reject(sent.entry, error.problems)
            return None
        self.report.tally.add(post)
        exported = sent.exported if post.outcome is Effect.ADDED else None
        if exported:
            self.report.tally.restored += 1
        elif sent.has_history:
            self._remarks[_KNOWN if sent.exported else _CHANGED if self.as_lead else _NOT_A_LEAD] += 1
        return Ready(sent.entry.line, case, exported)

    def _sent_as(self, id_: str) -> Iterator[Sent]:
        for sent in self.staging.sent_as(id_):
            self._compared += 1
            yield sent

    def _join(self, all_sent: Iterator[Sent], update: CaseUpdate) -> Sent | None:
        """What posting the cases in a row would come to, less those that would be refused."""
        last, has_history = None, False
        fields: dict[str, Any] = {}
        judgments: dict[str, values.Judgment] = {}
        for sent in all_sent if self.replace else self._accepted(all_sent, update):
            self._remarks[_SUPERSEDED if self.replace else _JOINED] += last is not None
            last, has_history = sent, has_history or sent.has_history
            if not self.replace:
                texts = fields.get("fields", {}) | (sent.case.fields or {})
                fields |= {
                    name: new for name in CASE_FIELDS if (new := getattr(sent.case, name)) not in (None, "")
                }
                fields |= {"fields": texts} if texts else {}
                judgments |= {judgment.key: judgment for judgment in sent.case.judgments}
        if last is None:
            return None
        case = (
            last.case if self.replace else replace(last.case, judgments=tuple(judgments.values()), **fields)
        )
        return Sent(case, last.exported if case == last.case else None, last.entry, has_history)

    def _accepted(self, all_sent: Iterator[Sent], update: CaseUpdate) -> Iterator[Sent]:
        trial = CaseUpdate(deepcopy(update.case), dict(update.current))
        stored = "already stored, or " if update.case.pk else ""
        for sent in all_sent:
            try:
                trial.post(sent.case, replace=False)
            except InvalidInput as error:
                self._reject(sent.entry, error.problems)
            else:
                trial.whereabouts = f"{stored}given under this id on line {sent.entry.line} or before,"
                yield sent

    def _reject(self, entry: Entry, problems: Sequence[Problem]) -> None:
        id_ = entry.case.id if entry.case else None
        placed = [replace(each, line=each.line or entry.line, case=each.case or id_) for each in problems]
        self.report.reject(placed)
        if self._writer:
            self.policies.lend(entry.original)
            self._writer.add(entry, [replace(each, message=with_controls(each.message)) for each in placed])
            self.report.rejects_suffix = self._writer.suffix

    @cached_property
    def _writer(self) -> Rejects | None:
        return self.file.rejects(self.rejects) if self.rejects else None
