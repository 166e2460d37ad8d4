import standardwebhooks

from tests.processes.test_serve import decided, open_project, send
from tests.servers import wait_for
from tests.webhooks.receiver import once_released

EXPIRE_LEASES = "from django.db.models import F; Webhook.objects.update(leased_until=F('created_at'))"


def test_a_served_desk_sends_every_message_although_it_is_killed_in_the_middle_of_one(desk, receiver):
    desk.env["VERDICTS_WEBHOOK_ALLOW"] = "127.0.0.1/32"
    key, api = open_project(desk)
    webhook = api.post("projects/claims/webhooks/", json={"url": receiver.url}).json()
    receiver.answers.append(once_released)
    send(api, ["a"])
    wait_for(lambda: receiver.messages)
    send(api, ["b", "c"])
    wait_for(lambda: decided(api) == 3)
    desk.server.kill()
    desk.server.wait()
    assert len(receiver.messages) == 1

    # It spares the test half a minute's wait.
    assert desk.run("shell", "-c", EXPIRE_LEASES).returncode == 0
    desk.serve()
    api, log = desk.api(key), f"projects/claims/webhooks/{webhook['id']}/deliveries/?status=delivered"
    wait_for(lambda: len(api.get(log).json()["results"]) == 3)
    verifier = standardwebhooks.Webhook(webhook["secret"])
    payloads = [verifier.verify(each.body, each.headers) for each in receiver.messages]
    assert sorted(each["data"]["id"] for each in payloads) == ["a", "a", "b", "c"]
    assert len({each.headers["webhook-id"] for each in receiver.messages}) == 3
