"""What approvers are told of checkpoints and error budgets, and evicting one replica."""

import pytest
from django.test import Client

from apps.collection.services import clusters
from apps.core.errors import Refused
from apps.slos.services import definitions, evaluation
from apps.training.services import reports
from gpufleet.simulator import serving
from tests.remediation.site import TRAINING

CHAT = {"service": "Chat", "namespaces": ["serving"], "policy": "Ask the serving team first."}


def gate(action, name):
    return next(result for result in action.verdicts if result.name == name)


def test_a_drain_shows_the_age_of_the_last_checkpoint(site):
    def told(world):
        course = next(each for each in world.courses if each.workload.pods[0].host.name == TRAINING)
        list(course.catch_up(world.now()))
        return course.workload.program.namespace, course.report(0, world.now())

    assert "unknown" in gate(site.request("drain", TRAINING), "blast_radius").detail
    reports.take(site.cluster, *site.simulator.run(told))

    drain, client = site.request("drain", TRAINING), Client()
    client.force_login(site.approver)
    assert "Its last durable checkpoint, of step" in gate(drain, "blast_radius").detail
    assert "<strong>Its last durable checkpoint" in client.get(drain.plan.get_absolute_url()).text


@pytest.mark.site(size=24)
def test_a_slow_replica_is_evicted_only_if_the_others_can_take_its_load(site):
    slow = site.simulator.inject("slow_replica").pod
    fast = next(
        key for key in site.simulator.run(lambda w: [p.key for p in serving.replicas(w)]) if key != slow
    )
    assert gate(site.request("evict_replica", "", pod=slow), "spare_replicas").verdict == "warn"
    terms = {"prometheus_url": site.simulator.prometheus_url, "prometheus_slos_only": True}
    clusters.change("lab", terms, actor=None)
    slo = definitions.agree(site.cluster, "first_output", CHAT | {"target": 0.9999}, actor=None)
    evaluation.evaluate(slo.pk)

    with pytest.raises(Refused, match="cannot take its load"):
        site.approve(site.request("evict_replica", "", pod=fast))
    eviction = site.request("evict_replica", "", pod=slow)
    assert [victim.pod for victim in eviction.previewed.victims] == [slow]
    assert gate(eviction, "spare_replicas").verdict == "pass"
    assert "is spent. What was agreed: Ask the serving team first." in gate(eviction, "error_budget").detail
    assert gate(site.request("drain", TRAINING), "error_budget").verdict == "pass"

    assert site.finish(site.approve(eviction)).state == "succeeded"
    left = {f"serving/{pod.metadata.name}" for pod in site.controls.pods_in("serving")}
    assert (slow in left, fast in left) == (False, True)
    assert site.cordoned() == set()


def test_a_pod_of_a_training_job_is_no_replica(site):
    pod = site.tenants(TRAINING)[0].metadata

    with pytest.raises(Refused, match="no replica of a service"):
        site.approve(site.request("evict_replica", "", pod=f"{pod.namespace}/{pod.name}"))
