from aggregation.answers import read_answers
from aggregation.cases import Candidate


def spellings(*texts, answer_type="auto", **fields):
    reading = read_answers([Candidate(text=text, **fields) for text in texts], answer_type)
    return [answer and answer.spelling for answer in reading.answers]


def spelling(text, answer_type="auto", **fields):
    return spellings(text, answer_type=answer_type, **fields)[0]


def keys(*answers, answer_type="auto"):
    """The keys of answers that each follow a label, read as one case."""
    reading = read_answers([Candidate(text=f"Answer: {answer}") for answer in answers], answer_type)
    assert None not in reading.answers
    return [answer.key for answer in reading.answers]


def distinct(*texts, answer_type="auto"):
    """How many answers the completions give, when each of them has one."""
    reading = read_answers([Candidate(text=text) for text in texts], answer_type)
    assert None not in reading.answers
    return len({answer.key for answer in reading.answers})
