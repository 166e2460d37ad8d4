"""Every route against every role. A route that is added without a line here fails the first test."""

import pytest
from django.core.files.base import ContentFile
from django.db import transaction
from django.test import Client
from django.urls import get_resolver, reverse

from tests.builders import make_person, make_project, store, video
from verdicts.models import ApiKey, Invitation, Job, Upload, Webhook
from verdicts.usecases.people.invitations import invite
from verdicts.usecases.people.keys import create_key

READERS = {"viewer", "analyst", "lead", "administrator"}
REVIEWERS = READERS - {"viewer"}
SENDERS = REVIEWERS | {"ingest"}
LEADS = {"lead", "administrator"}
MEMBERS = READERS | SENDERS
ANY_ACCOUNT = MEMBERS | {"outsider"}
EVERYONE = ANY_ACCOUNT | {"nobody"}
ADMINISTRATORS = {"administrator"}


def each(names, allowed):
    return dict.fromkeys(names.split(), allowed)


# Who may use each route, or each of its methods.
ALLOWED = {
    **each(
        "api-schema api-docs healthz readyz sso sso-callback sign-in sign-out join new-password", EVERYONE
    ),
    **each("api-aggregate home password", ANY_ACCOUNT),
    **each("new-project administration set-active api-metrics delete-project", ADMINISTRATORS),
    **each("revoke-administrator-invitation revoke-administrator-key", ADMINISTRATORS),
    **each("set-administrator password-link revoke-password-link", ADMINISTRATORS),
    "api-projects": {"GET": ANY_ACCOUNT, "POST": ADMINISTRATORS},
    "api-policy": {"GET": READERS, "PUT": LEADS},
    "api-cases": {"GET": READERS, "POST": SENDERS},
    "api-media": {"GET": READERS, "POST": SENDERS},
    "api-project": {"GET": READERS, "DELETE": ADMINISTRATORS},
    "api-history": {"GET": READERS},
    "api-case": {"GET": READERS, "DELETE": LEADS},
    **each("api-stats api-media-file api-export", READERS),
    **each("overview case-list case case-alternatives case-media case-moment case-remote", READERS),
    **each("download-cases save-filter delete-filter", READERS),
    **each("new-case case-upload import api-imports", SENDERS),
    **each("api-import api-import-rejects upload import-good import-back", SENDERS),
    **each("import-discard import-rejects", SENDERS),
    **each("import-policy", LEADS),
    **each("api-queue api-next api-flag api-reviews api-lease api-skip api-escalate api-comments", REVIEWERS),
    **each("api-leave-out api-count-again api-merge api-separate", REVIEWERS),
    **each(
        "queue decide-case skip-case escalate-case flag-case comment-on-case lease-case flag-cases", REVIEWERS
    ),
    **each("case-add-source case-stance mark-duplicate undo-duplicate", REVIEWERS),
    **each("api-add-source api-change-stance api-duplicate", REVIEWERS),
    **each("like-claims api-like-claims api-others-like", READERS),
    **each("api-publish api-withdraw", LEADS),
    "write-up": {"GET": READERS, "POST": REVIEWERS},
    "api-write-up": {"GET": READERS, "PUT": REVIEWERS},
    "public-fact-check": EVERYONE,
    **each("case-leave-out case-count-again case-merge case-separate", REVIEWERS),
    **each(
        "api-aggregate-again assign-cases settings members set-role remove-member revoke-invitation", LEADS
    ),
    **each("keys revoke-key policy preview-policy policy-versions aggregate-project", LEADS),
    **each("api-webhooks api-webhook api-deliveries api-resend webhooks webhook delivery", LEADS),
    **each("resend-delivery resend-failed test-webhook pause-webhook resume-webhook", LEADS),
    **each("rotate-secret delete-webhook delete-case", LEADS),
    "api-judge": {"GET": READERS, "PUT": LEADS},
    "api-documents": {"GET": READERS, "POST": REVIEWERS},
    "api-document": {"GET": READERS, "DELETE": LEADS},
    **each("library document document-file", READERS),
    **each("add-documents retry-case api-retry judge-again api-judge-again", REVIEWERS),
    **each("judge remove-document", LEADS),
    **each("api-learning api-quality quality api-judges judges", READERS),
    **each("panel try-panel run-panel stop-panel api-panel api-panel-trial api-panel-run", LEADS),
    **each("api-learning api-quality quality", READERS),
    "api-sign-offs": {"GET": READERS, "POST": LEADS},
    "sign-offs": {"GET": READERS, "POST": LEADS},
    **each("api-sign-off api-signed-verdicts sign-off download-sign-off", READERS),
    **each("api-abandon-sign-off api-undecidable abandon-sign-off undecidable", LEADS),
    **each("rates api-rates api-rate-difference compare api-compare", READERS),
    **each("api-blind-check check-the-machine gold-is-random take-judges-strategy", LEADS),
    **each("api-appeal appeal-case next-case review-these", REVIEWERS),
    **each(
        "api-withdraw-appeal withdraw-appeal retry-failed team download-team api-team api-team-sheet", LEADS
    ),
    **each("api-inbox api-clear-inbox clear-inbox", ANY_ACCOUNT),
    **each("api-fit api-adopt api-dismiss api-roll-back", LEADS),
    **each("fit-model adopt-model dismiss-model roll-back-model drop-judges", LEADS),
}
SECRET = "Confidential"


def routes(patterns, prefix=""):
    for pattern in patterns:
        if hasattr(pattern, "url_patterns"):
            yield from routes(pattern.url_patterns, prefix + str(pattern.pattern))
        elif pattern.name:
            yield pattern.name, prefix + str(pattern.pattern)


ROUTES = dict(routes(get_resolver().url_patterns))


@pytest.fixture
def project(db):
    project = make_project("private", "video")
    project.name = SECRET
    project.save()
    return project


@pytest.fixture
def rows(project):
    """One of everything that a route can name, by the word that comes before its number."""
    case = store(project, video(text=SECRET, media_url="https://videos.example/a.webm"))
    member = make_person("member", project)
    create_key(name=SECRET, project=project)
    webhook = Webhook.objects.create(
        project=project, url=f"https://receiver.example/{SECRET}", events=["case.decided"]
    )
    job = Job.objects.create(project=project, kind="import", by=member)
    file = ContentFile(SECRET, "file")
    invite(project=project, role="viewer", by=make_person("inviter"))
    upload = Upload.objects.create(project=project, by=member, name=SECRET, size=1, file=file, job=job)
    project.documents.create(digest="x", name=SECRET, file=file, size=1, by=member)
    terms = {
        "max_error": 0.05,
        "confidence": 0.9,
        "earlier_attempts": 0,
        "first_cases": 1,
        "cases": 1,
        "labelled": 1,
    }
    return {
        "sign-offs": project.sign_offs.create(policy=project.policy, by=member, state="signed", **terms).pk,
        "cases": case.pk,
        "media": case.media.create(file=file, content_type="video/webm", size=len(SECRET)).pk,
        "members": member.memberships.get().pk,
        "people": member.pk,
        "keys": ApiKey.objects.get().pk,
        "invitations": Invitation.objects.get().pk,
        "webhooks": webhook.pk,
        "deliveries": webhook.deliveries.create(case=case, event="case.decided", body=f'"{SECRET}"').pk,
        **each("import imports", upload.pk),
    }


def address(name, rows, slug="private"):
    arguments, steps = {}, ROUTES[name].replace(".<", "/<").split("/")
    for before, step in zip(["", *steps], steps, strict=False):
        if step.startswith("<"):
            kind, argument = step.strip("<>").split(":")
            arguments[argument] = (
                rows[before]
                if kind == "int"
                else ({"projects": slug} | each("export record verdicts", "jsonl")).get(before, "x")
            )
    return reverse(name, kwargs=arguments)


def clients_of(role, project):
    """A browser and an API client. Only keys can have the ingest role, but a page must refuse it all the same."""
    if role == "nobody":
        return Client(), Client()
    if role == "outsider":
        project, role = make_project("other", "video"), "lead"
    if role == "administrator":
        project, role = None, "lead"
    browser = Client()
    browser.force_login(make_person("visitor", project, role))
    return browser, Client(
        HTTP_AUTHORIZATION=f"Bearer {create_key(name='visitor', project=project, role=role)}"
    )


def replies(clients, name, path):
    """The status and body for each method that the route has. What a request changes is undone."""
    client = clients[name.startswith("api-")]
    for method in ("GET", "POST", "PUT", "DELETE"):
        with transaction.atomic():
            reply = client.generic(method, path)
            sent_to_sign_in = reply.get("Location", "").startswith("/sign-in/?next")
            body = reply.getvalue().decode(errors="replace")
            transaction.set_rollback(True)
        if reply.status_code != 405:
            yield method, 401 if sent_to_sign_in else reply.status_code, body


def test_every_route_has_its_line():
    assert ROUTES.keys() == ALLOWED.keys()


@pytest.mark.parametrize("role", sorted(EVERYONE))
def test_each_role_gets_what_it_may_and_nothing_else(project, rows, role):
    clients, wrong = clients_of(role, project), []
    for name, allowed in ALLOWED.items():
        if allowed == EVERYONE:
            continue
        refusal = 401 if role == "nobody" else 404 if role == "outsider" and "slug" in ROUTES[name] else 403
        for method, status, body in replies(clients, name, address(name, rows)):
            if isinstance(allowed, dict) and method not in allowed:
                right = status >= 400
            elif role in (allowed[method] if isinstance(allowed, dict) else allowed):
                right = status not in (401, 403) and status < 500
            else:
                right = status == refusal
            if not right or (role not in MEMBERS and SECRET in body):
                wrong.append((name, method, status))
    assert wrong == []


def test_a_lead_cannot_reach_another_projects_rows_through_their_own(project, rows):
    clients = clients_of("outsider", project)
    numbered = [
        name for name, route in ROUTES.items() if "slug" in route and ("<int:" in route or "digest" in route)
    ]
    # A used invitation is gone too, so this one answers with a message.
    clients[0].post(address("revoke-invitation", rows, "other"))
    assert Invitation.objects.filter(pk=rows["invitations"]).exists()
    numbered.remove("revoke-invitation")
    leaks = [
        (name, method, status)
        for name in numbered
        for method, status, body in replies(clients, name, address(name, rows, "other"))
        if status != 404 or SECRET in body
    ]
    assert (leaks, len(numbered) > 20) == ([], True)
