import pytest

from aggregation.version import VERSION
from tests.builders import claim, store, video
from tests.programs import in_threads
from verdicts.models import Case, Claim, VerificationResult, Video
from verdicts.models.append_only import HistoryIsFinal
from verdicts.usecases.projects.configuring import aggregate_again
from verdicts.usecases.store import case_values
from verdicts.usecases.work import aggregating


def statuses():
    return dict(Case.objects.values_list("external_id", "status"))


def test_a_result_records_its_policy_and_engine_and_cannot_be_changed(claims):
    result = store(claims, claim()).latest_result
    assert (result.policy, result.engine_version) == (claims.policy, VERSION)
    rows = VerificationResult.objects.all()
    for change in (result.save, result.delete, rows.delete, lambda: rows.update(failure="x")):
        with pytest.raises(HistoryIsFinal):
            change()


def test_each_kind_has_its_own_face_on_the_one_table_of_cases(claims, videos):
    store(claims, claim())
    store(videos, video())
    assert (Claim.objects.get().evidence.count(), Video.objects.get().frames.count()) == (2, 3)


def test_a_case_that_raises_fails_alone_and_can_be_retried(claims, monkeypatch):
    aggregate_case = aggregating.aggregate_case

    def raise_on_one(case, *rest):
        return 1 / 0 if case.id == "bad" else aggregate_case(case, *rest)

    with monkeypatch.context() as patch:
        patch.setattr(aggregating, "aggregate_case", raise_on_one)
        store(claims, claim("before"), claim("bad"), claim("after"))
    assert statuses() == {"before": "decided", "bad": "failed", "after": "decided"}
    assert Case.objects.get(external_id="bad").latest_result.failure == "ZeroDivisionError: division by zero"
    assert aggregate_again(project=claims, only_failed=True) == 1
    aggregating.decide_all()
    assert statuses()["bad"] == "decided"


def test_judgments_that_arrive_during_aggregation_are_not_missed(claims, monkeypatch):
    store(claims, claim("c", "supports"), decide=False)
    aggregate_case = aggregating.aggregate_case

    def add_more_meanwhile(*arguments):
        store(claims, claim("c", "supports", "refutes", "refutes"), decide=False)
        return aggregate_case(*arguments)

    monkeypatch.setattr(aggregating, "aggregate_case", add_more_meanwhile)
    aggregating.decide_all()
    assert [(each.revision, each.data["verdict"]) for each in VerificationResult.objects.all()] == [
        (2, "REFUTED")
    ]


def test_a_batch_is_bounded_by_its_judgments_but_always_takes_one_case(claims, monkeypatch):
    monkeypatch.setattr(case_values, "BATCH_JUDGMENTS", 1)
    store(claims, claim("a"), claim("b"), decide=False)
    assert [aggregating.decide_batch() for _ in range(3)] == [1, 1, 0]


@pytest.mark.django_db(transaction=True)
def test_workers_at_once_give_each_case_one_result(claims, monkeypatch):
    monkeypatch.setattr(aggregating, "BATCH_CASES", 5)
    store(claims, *(claim(number) for number in range(60)), decide=False)
    in_threads(lambda _: aggregating.decide_all(), 4)
    assert (VerificationResult.objects.count(), set(statuses().values())) == (60, {"decided"})


@pytest.mark.django_db(transaction=True)
def test_senders_at_once_build_one_case(claims):
    in_threads(lambda key: store(claims, claim(evidence=[{"key": key, "label": "supports"}])), 6)
    aggregating.decide_all()
    case = Case.objects.get()
    assert (case.revision, case.latest_result.data["counted"]) == (6, 6)
