"""Short ways to write a case and aggregate it."""

from aggregation import aggregate
from aggregation.cases import Edits
from aggregation.engine import aggregate_case
from aggregation.parsing import parse_case
from aggregation.policy import parse_policy


def _labelled(label):
    def judgment(confidence=0.9, **fields):
        return {"label": label, "confidence": confidence, **fields}

    return judgment


supports, refutes, neutral = map(_labelled, ("entailment", "contradiction", "neutral"))
fake, real, unsure = map(_labelled, ("AI_GENERATED", "AUTHENTIC", "UNCERTAIN"))


def says(answer, score=None, **fields):
    return {"answer": answer, "score": score, **fields}


def claim(*evidence, **policy):
    return aggregate({"evidence": list(evidence)}, policy)


def video(*frames, **policy):
    return aggregate({"frames": list(frames)}, policy)


def question(*candidates, **policy):
    return aggregate({"candidates": list(candidates)}, policy)


def edited(case, policy=None, **edits):
    return aggregate_case(parse_case(case), parse_policy(policy or {}), Edits(**edits))


def shares(result):
    return {entry["label"]: entry["share"] for entry in result["breakdown"]}


def reasons(result):
    return {entry["key"]: entry["reason"] for entry in result["excluded"]}
