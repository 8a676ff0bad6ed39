"""A slow replica of the simulated service, from its incident to its eviction."""

import pytest
from django.test import Client

from apps.collection.services import clusters
from apps.incidents.models import Incident
from apps.slos.services import definitions, evaluation
from tests.remediation.conftest import clock, site
from tests.remediation.test_promises import CHAT

__all__ = ["clock", "site"]
pytestmark = pytest.mark.site(size=24)


@pytest.fixture
def slow(site):
    fault = site.simulator.inject("slow_replica")
    terms = {"prometheus_url": site.simulator.prometheus_url, "prometheus_slos_only": True}
    clusters.change("lab", terms, actor=None)
    definitions.agree(site.cluster, "first_output", CHAT | {"target": 0.9999}, actor=None)
    for _ in range(3):
        site.tick(15)
    return fault


def reviewed(site):
    evaluation.evaluate(site.cluster.slos.get().pk)
    site.tick(15)
    return Incident.objects.get(cause="slow_replica")


def test_the_approver_sees_the_incident_the_burn_and_the_room_and_the_incident_follows(site, slow):
    incident, client = reviewed(site), Client()
    assert "holds back" in incident.title
    assert "Its GPU stands apart from theirs. Clock: " in incident.diagnosis.body["summary"]

    eviction = site.request("evict_replica", "", pod=slow.pod)
    client.force_login(site.approver)
    page = client.get(eviction.plan.get_absolute_url()).text
    assert f"<h1>Evict the replica: {slow.pod}" in page
    assert f"Incident #{incident.pk}" in page
    assert ("times as fast as it may" in page, "at risk" in page) == (True, False)
    assert "can take its load" in page.partition('id="gates"')[0]

    site.finish(site.approve(eviction))
    site.until(lambda: site.fresh(eviction.plan).workload_outcome == "succeeded")
    assert "no longer runs" in client.get(f"/panels/incidents/{incident.pk}/slos/").text
    after = reviewed(site)
    assert (after.is_open, "held back" in after.title) == (True, True)
    assert f"{slow.pod}, has since gone" in after.diagnosis.body["summary"]
    assert "kubectl exec" not in client.get(after.get_absolute_url()).text
    assert (site.fresh(eviction.node).health, site.cordoned()) == ("healthy", set())


def test_an_eviction_that_waits_does_not_keep_its_node_from_being_repaired(site, slow):
    node = site.request("evict_replica", "", pod=slow.pod).node

    site.simulator.inject("gpu_off_bus", node.name)

    assert site.until(lambda: node.plans.filter(requested_by=None).exists(), ticks=10)
