"""`verdicts judge` for items: putting a file to a panel, or trying the panel on ten of them."""

import csv
import json
from argparse import ArgumentParser
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from django.core.management.base import CommandError
from tabulate import tabulate

from aggregation.cases import Case
from aggregation.engine import check_gold
from aggregation.errors import InvalidInput, Problem, checked
from aggregation.parsing.writing import case_to_json
from aggregation.policy import Policy
from aggregation.wording import amount, with_article
from verdicts.formats.reading import Entry
from verdicts.judges.ballots import Ballot, missing_ballots, with_votes
from verdicts.judges.base import Notebook
from verdicts.judges.loaded_judges import LoadedJudges
from verdicts.judges.named_endpoints import check_on_offer, roster_of
from verdicts.judges.panel import FAILURES_TO_GIVE_UP, Count
from verdicts.judges.rubric import Rubric, rubric_of, what_is_read
from verdicts.judges.settings import JUDGES, RUBRIC, JudgeSettings
from verdicts.judges.trial import Survey, Tokens
from verdicts.management.policy_options import add_label_arguments, policy_from

_AT_A_TIME = 32


def add_panel_arguments(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("a panel, for items")
    group.add_argument("--instruction", metavar="TEXT", help="How the panel should judge an item.")
    group.add_argument("--models", metavar="A,B", help="The panel, each model named as endpoint/model.")
    group.add_argument("--compared-fields", metavar="A,B", help="Ask again with these two fields swapped.")
    group.add_argument("--swapped-labels", metavar="A=B", help="The labels that change places when they are.")
    group.add_argument(
        "--try", action="store_true", help="Judge only ten items, and estimate the tokens for all."
    )
    group.add_argument(
        "--policy", metavar="FILE", help="A policy, as JSON, with the labels and what they mean."
    )
    add_label_arguments(parser)


def wants_a_panel(options: Mapping[str, Any]) -> bool:
    return any(
        options[name] for name in ("instruction", "models", "compared_fields", "swapped_labels", "try")
    )


def _listed(text: str | None) -> list[str]:
    return [name.strip() for name in next(csv.reader([text], skipinitialspace=True))] if text else []


def _rubric(options: Mapping[str, Any], judges: LoadedJudges, policy: Policy) -> Rubric:
    roster, pairs = roster_of(judges.models), [each.split("=") for each in _listed(options["swapped_labels"])]
    if any(len(pair) != 2 for pair in pairs):
        raise CommandError("--swapped-labels should be pairs, as in A=B")
    if not policy.labels:
        raise CommandError(
            "the panel needs labels to choose from: give --labels, or a --policy that has them"
        )
    # Money is spent on several models only when they are named.
    models = _listed(options["models"]) or (list(roster.members) if len(roster.members) == 1 else [])
    if not models:
        raise CommandError(f"name the panel with --models. {roster.offer}")
    check_on_offer(models, roster)
    given = {
        "instruction": options["instruction"] or "",
        "models": models,
        "compared_fields": _listed(options["compared_fields"]),
        "swapped_labels": dict(pairs),
    } | ({} if options["max_tokens"] is None else {"max_tokens": options["max_tokens"]})
    return rubric_of(checked(JudgeSettings, given), policy)


@dataclass
class _Outcome:
    read: int = 0
    bad: int = 0
    failed: int = 0
    spent: defaultdict[str, Tokens] = field(default_factory=lambda: defaultdict(Tokens))
    given_up: dict[str, str] = field(default_factory=dict)
    # By source.
    votes: Counter[str] = field(default_factory=Counter)
    errors: Counter[str] = field(default_factory=Counter)
    with_gold: Counter[str] = field(default_factory=Counter)
    right: Counter[str] = field(default_factory=Counter)


class PanelOnAFile:
    def __init__(
        self,
        options: Mapping[str, Any],
        judges: LoadedJudges,
        write: Callable[[str], None],
        say: Callable[[object], None],
    ) -> None:
        self.policy = policy_from(options)
        self.rubric, self.panel = _rubric(options, judges, self.policy), judges.panel
        self.write, self.say, self.outcome = write, say, _Outcome()
        self._has_begun = False

    def judge(self, entries: Iterator[Entry]) -> None:
        """Every item is printed, whatever fails, so that judging the output again asks only for what is missing."""
        items = self._items(entries)
        while batch := list(islice(items, _AT_A_TIME)):
            self._judge([(case, missing_ballots(case, self.rubric)) for case in batch])

    def try_it(self, entries: Iterator[Entry]) -> None:
        survey = Survey(self.rubric)
        for case in self._items(entries):
            survey.add(case, is_labelled=case.gold is not None)
        count = self._judge(survey.picked)
        for model in self.rubric.settings.models if survey.items else ():
            each = survey.estimate(model, count)
            tokens = (
                "an unknown number of tokens"
                if each.prompt_tokens is None
                else f"about {each.prompt_tokens:,} tokens in and {each.completion_tokens:,} out"
            )
            items, requests = amount(survey.items, "item"), amount(each.requests, "request")
            self.say(f"All {items} would take {model} {requests}, with {tokens}.")

    def finish(self, name: str) -> None:
        outcome = self.outcome
        if not outcome.read:
            raise CommandError(f"{name} holds no cases")
        rows = [
            (source, votes, outcome.errors[source], self._score(source))
            for source, votes in outcome.votes.items()
        ]
        if rows:
            self.say(tabulate(rows, ("source", "new votes", "errors", "equal to gold"), intfmt=","))
        for model, each in outcome.spent.items():
            unknown = f", and did not count {amount(each.uncounted, 'request')}" if each.uncounted else ""
            self.say(
                f"{model} spent {each.prompt_tokens:,} tokens in and {each.completion_tokens:,} out{unknown}."
            )
        faults = [f"{outcome.bad:,} of {outcome.read:,} cases could not be judged"] * bool(outcome.bad)
        if outcome.failed:
            faults.append(
                f"{amount(outcome.failed, 'request')} failed; judge the output again to ask only for those"
            )
        if faults:
            raise CommandError(", and ".join(faults))

    def _score(self, source: str) -> str:
        with_gold = self.outcome.with_gold[source]
        return f"{self.outcome.right[source]:,} of {with_gold:,}" if with_gold else ""

    def _items(self, entries: Iterator[Entry]) -> Iterator[Case]:
        for entry in entries:
            self.outcome.read += 1
            if problems := entry.problems or (self._misfits(entry.case, entry.line) if entry.case else ()):
                self.outcome.bad += 1
                self.say(InvalidInput(problems))
                if entry.case:
                    self.write(json.dumps(case_to_json(entry.case)))
            elif entry.case:
                yield entry.case

    def _misfits(self, case: Case, line: int | None) -> list[Problem]:
        if case.kind != JUDGES[RUBRIC].kind:
            return [Problem("", f"is {with_article(case.kind)}, and a panel judges items", case.id, line)]
        try:
            check_gold(case, self.policy)
        except InvalidInput as error:
            return [Problem(each.path, each.message, case.id, line) for each in error.problems]
        return []

    def _judge(self, wanted: list[tuple[Case, list[Ballot]]]) -> Count:
        outcome, ballots = self.outcome, [ballot for _, own in wanted for ballot in own]
        if wanted and not self._has_begun:
            self._has_begun = True
            self.say(what_is_read(case for case, _ in wanted))
        count = self.panel.ask(
            ballots, Notebook(), lambda model, reply: outcome.spent[model].add(reply), outcome.given_up
        )
        for model, cause in count.silent_models(FAILURES_TO_GIVE_UP).items():
            if model not in outcome.given_up:
                self.say(f"{model} is not asked any more. {cause}")
                outcome.given_up[model] = cause
        for case, own in wanted:
            votes = [count.vote(ballot) for ballot in own]
            self.write(json.dumps(case_to_json(with_votes(case, votes))))
            gold = self.rubric.labels.named(case.gold) if case.gold else None
            for ballot, vote in zip(own, votes, strict=True):
                outcome.votes[vote.source] += 1
                outcome.errors[vote.source] += bool(vote.error)
                outcome.with_gold[vote.source] += gold is not None
                outcome.right[vote.source] += vote.label == gold
                outcome.failed += ballot.request in count.failures
                if vote.error and ballot.model not in outcome.given_up:
                    self.say(InvalidInput.at("", f"{vote.source}: {vote.error}", case=case.id))
        return count
