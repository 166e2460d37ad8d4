"""Short ways to write cases. Nothing here needs Django."""

PASSWORD = "a long test passphrase"


def claim(id="c-1", *labels, **fields):
    evidence = [{"label": label, "confidence": 0.9} for label in labels or ("entailment", "entailment")]
    return {"id": id, "text": "The bridge opened in 1932.", "evidence": evidence} | fields


def video(id="v-1", *scores, **fields):
    frames = [
        {"index": index, "time": index / 2, "score": score, "source": "detector-a"}
        for index, score in enumerate(scores or (0.9, 0.8, 0.95))
    ]
    return {"id": id, "text": "Harbour clip", "frames": frames} | fields


def question(id="q-1", *answers, **fields):
    candidates = [{"text": f"Working it out.\nAnswer: {answer}"} for answer in answers or (42, 42, 42)]
    return {"id": id, "text": "What is 6 times 7?", "candidates": candidates} | fields


def item(id="i-1", *labels, **fields):
    votes = [{"source": f"judge-{n}", "label": label} for n, label in enumerate(labels or ("good", "good"))]
    texts = {"response": "Jupiter", "reference": "The planet Jupiter"}
    return {"id": id, "text": "Which planet is largest?", "fields": texts, "votes": votes} | fields


# How to write a case, judgments for one verdict and for another, and those verdicts.
KINDS = {
    "claim": (claim, ["entailment"] * 3, ["contradiction"] * 4, "SUPPORTED", "REFUTED"),
    "video": (video, [0.9, 0.8, 0.95], [0.1, 0.2, 0.1, 0.05], "AI_GENERATED", "AUTHENTIC"),
    "question": (question, [42, 42, 41], [7, 7, 7, 8], "42", "7"),
}
