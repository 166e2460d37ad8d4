from verdicts.models import Case, Hold
from verdicts.usecases.projects.configuring import set_policy
from verdicts.usecases.store.locked_update import changing
from verdicts.usecases.work.aggregating import decide_all

CASES = "/api/v1/projects/claims/cases/"
BRIDGE = "The Harbour Bridge opened to traffic in 1932."
SOURCE = {"url": "https://archive.example/1932", "text": "It opened in March 1932.", "stance": "supports"}


def passage(label, text, **fields):
    return {"label": label, "confidence": 0.9, "text": text, "url": "https://news.example/a"} | fields


def tip(api, id="tip", text=BRIDGE, **fields):
    """Gives the claim's URL, once it is aggregated."""
    reply = api.post(CASES, {"id": id, "text": text} | fields)
    assert reply.status_code == 202, reply.text
    decide_all()
    return reply.json()["cases"][0]["url"]


def act(api, url, route, status=200, /, **body):
    """Gives the case, once it is aggregated again."""
    reply = api.post(f"{url}{route}/", body)
    assert reply.status_code == status, reply.text
    decide_all()
    return api.get(url).json()


def decide(api, url, verdict="SUPPORTED"):
    return act(api, url, "reviews", 201, verdict=verdict, note="Checked in the archive.")


def use_policy(project, **settings):
    set_policy(project=project, settings=settings, by=None)


def audit(id):
    with changing(Case.objects.get(external_id=id)) as case:
        case.is_audited = True
        case.hold(Hold.AUDIT)
    return case
