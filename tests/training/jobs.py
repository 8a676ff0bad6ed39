"""A training job on the stepped fleet, which reports through the API."""

import json
from pathlib import Path

from django.utils import timezone
from rest_framework.test import APIClient

from apps.access.services import tokens, users
from apps.accounts.models import User

RECORDINGS = Path(__file__).parent / "recordings"


def client_of(role):
    user = User.objects.filter(username=role).first() or users.add(role, [role])
    client = APIClient()
    client.force_login(user)
    client.user = user
    return client


class Training:
    def __init__(self, fleet, name="train", ranks=4):
        self.fleet, self.name, self.ranks, self.tries = fleet, name, ranks, 0
        fleet.follows_jobs = True
        secret = tokens.issue_ingest(fleet.cluster, "jobs", namespace="research")
        self.client = APIClient(headers={"Authorization": f"Bearer {secret}"})

    @property
    def row(self):
        return self.fleet.cluster.jobs.get(name=self.name)

    def pod(self, rank):
        return f"{self.name}-{rank}"

    def start(self, gpus=(5,), placed=True):
        self.tries, self.began_at = self.tries + 1, timezone.now()
        for rank in range(self.ranks):
            self.fleet.add_pod(self.pod(rank), list(gpus), f"n{rank}" if placed else None, job=self.name)
        self.fleet.step(0)
        return self

    def stop(self):
        for rank in range(self.ranks):
            self.fleet.delete("pods", self.pod(rank))

    def send(self, rank=0, status=202, **said):
        about = {"pod": self.pod(rank), "run": f"try-{self.tries}", "rank": rank, "world_size": self.ranks}
        about["age"] = (timezone.now() - self.began_at).total_seconds()
        reply = self.client.post("/api/v1/ingest/progress/", about | said)
        assert reply.status_code == status, reply.json()
        return reply.json()

    def work(self, first, last, seconds, **more):
        """Those steps, over that time."""
        self.fleet.wait(seconds)
        each = seconds / (last - first + 1)
        steps = [{"step": step, "age": (last - step) * each, "seconds": each} for step in {first, last}]
        self.send(steps=steps, **more)

    def save(self, step, seconds=0):
        self.fleet.wait(seconds)
        self.send(
            spans=[{"kind": "checkpoint", "step": step, "age": seconds, "seconds": seconds, "durable_age": 0}]
        )

    def idle(self, seconds, heard=True):
        for _ in range(0, seconds, 60):
            self.fleet.wait(59)
            if heard:
                self.send()
            self.fleet.step(0)

    def replay(self, scenario):
        """What the client really sent, at the pace at which it did."""
        at = 0
        for line in (RECORDINGS / scenario / "reports.jsonl").read_text().splitlines():
            sent = json.loads(line)
            self.fleet.wait(sent["received"] - at)
            at = sent["received"]
            assert self.client.post("/api/v1/ingest/progress/", sent["report"]).status_code == 202
        return self

    def get(self, part):
        reply = client_of("viewer").get(f"/api/v1/jobs/{self.row.pk}/{part}/")
        assert reply.status_code == 200
        return reply.json()

    def page(self, part=""):
        return client_of("responder").get(f"{self.row.get_absolute_url()}{part}").text

    def incident(self):
        [found] = self.fleet.incidents()
        return found
