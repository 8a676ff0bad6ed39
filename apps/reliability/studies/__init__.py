"""Questions that the fleet's record can answer. `base.Study` says what each is made of."""

from typing import Any

from django.db.models import Exists, OuterRef

from apps.core.errors import Invalid
from apps.inventory.models import Cluster, Node
from apps.reliability.studies import card, cards, cohorts, cooling, links, power, report, rollouts, spares
from apps.reliability.studies.base import Study

TABS: list[Study[Any]] = [
    each.STUDY for each in (report, cohorts, spares, cards, rollouts, power, cooling, links)
]
STUDIES = {study.name: study for study in (*TABS, card.STUDY)}


def clusters() -> list[Cluster]:
    """Those that are watched come first."""
    has_nodes = Exists(Node.objects.with_gpus().filter(cluster=OuterRef("pk")))
    return list(Cluster.objects.order_by(has_nodes.desc(), "name"))


def cluster_named(name: str) -> Cluster:
    known = clusters()
    if found := next((each for each in known if each.name == name), None):
        return found
    raise Invalid(
        f"cluster: Give one of: {', '.join(map(str, known))}." if known else "There is no cluster yet."
    )


def answer(study: Study[Any], given: Any) -> Any:
    """For programs, which are told of a wrong value where a page would go on without it."""
    cluster = cluster_named(given.get("cluster", ""))
    controls = study.controls(given)
    if not controls.is_valid():
        raise Invalid(
            " ".join(f"{name}: {' '.join(map(str, said))}" for name, said in controls.errors.items())
        )
    return study.run(cluster, controls.asked)
