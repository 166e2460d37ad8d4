"""Steady ingestion and reviewing, with a record of everything that the desk said it had stored."""

import secrets
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from itertools import count, groupby
from threading import Event

import httpx

from tests.builders import claim
from tests.servers import wait_for


class Traffic:
    def __init__(self, stack):
        self.stack, self.api, self.slug = stack, stack.api(stack.key), f"p{secrets.token_hex(4)}"
        self.api.post("projects/", json={"slug": self.slug, "kind": "claim"}).raise_for_status()
        self.path = f"projects/{self.slug}/"
        self.revisions, self.reviewed, self.statuses, self.seconds = {}, set(), [], []
        self.refusals = []

    def send(self, cases):
        started = time.monotonic()
        try:
            reply = self.api.post(self.path + "cases/", json=cases)
        except httpx.TransportError:
            self.statuses.append(None)
            return
        self.statuses.append(reply.status_code)
        self.seconds.append(time.monotonic() - started)
        if reply.is_error:
            self.refusals.append(reply)
        for case in reply.json()["cases"] if reply.status_code == 202 else ():
            self.revisions[case["id"]] = max(case["revision"], self.revisions.get(case["id"], 0))

    def _ingest(self, stopped):
        for number in count():
            if stopped.wait(0.05):
                return
            later = claim(f"c{number - 1}", evidence=[{"key": "later", "label": "entailment"}])
            self.send([claim(f"c{number}"), later, claim(f"doubtful{number}", "entailment", "contradiction")])

    def _review(self, stopped):
        while not stopped.wait(0.05):
            with suppress(httpx.TransportError):
                leased = self.api.post(self.path + "queue/next/")
                assert leased.status_code in (200, 204, 503), leased.text
                if leased.status_code == 200:
                    decision = {"verdict": "REFUTED", "note": "Checked"}
                    decided = self.api.post(leased.json()["url"] + "reviews/", json=decision)
                    assert decided.status_code in (201, 409, 503), decided.text
                    if decided.status_code == 201:
                        self.reviewed.add(leased.json()["id"])

    def wait_for_more(self):
        """Until cases are being stored, aggregated and reviewed."""
        stored, reviewed = len(self.revisions), len(self.reviewed)
        wait_for(lambda: len(self.revisions) > stored + 6 and len(self.reviewed) > reviewed + 2)

    def wait_for_replies(self, number):
        wanted = len(self.statuses) + number
        wait_for(lambda: len(self.statuses) >= wanted)

    @contextmanager
    def flowing(self):
        stopped = Event()
        with ThreadPoolExecutor(2) as pool:
            clients = [pool.submit(client, stopped) for client in (self._ingest, self._review)]
            try:
                self.wait_for_more()
                yield
                self.wait_for_more()
            finally:
                stopped.set()
        for client in clients:
            client.result()
        self.check_that_nothing_is_lost()

    def check_that_nothing_is_lost(self):
        wait_for(lambda: self.api.get(self.path + "stats/").json().get("pending") == 0)
        found = self.stack.query(
            f"""SELECT c.external_id, c.revision, c.review_id, r.revision
                FROM verdicts_case c JOIN verdicts_project p ON p.id = c.project_id
                LEFT JOIN verdicts_verificationresult r ON r.case_id = c.id AND r.data IS NOT NULL
                WHERE p.slug = '{self.slug}' ORDER BY c.id, r.revision"""
        )
        rows = [(*case, [row[3] for row in own]) for case, own in groupby(found, lambda row: row[:3])]
        stored = {id_: revision for id_, revision, _, _ in rows}
        assert [id_ for id_, revision in self.revisions.items() if stored.get(id_, 0) < revision] == []
        for id_, revision, _, results in rows:
            assert (results[-1:], len(results)) == ([revision], len(set(results))), id_
        assert self.reviewed <= {id_ for id_, _, review, _ in rows if review}
        stats = self.api.get(self.path + "stats/").json()
        assert (stats["total"], stats["failed"]) == (len(rows), 0)
