"""A service's replicas, each with what it runs and what it runs on."""

from collections import Counter
from datetime import datetime

import msgspec

from apps.inventory.models import Device, Pod
from apps.slos import selectors
from apps.slos.models import Slo
from apps.workloads import devices
from gpufleet.analysis.serving.replicas import Standing
from gpufleet.domain.words import listed

MOST_SHOWN = 16
_FACTS = {"image": "image", "driver": "driver", "gpu_model": "GPU model"}


class Row(msgspec.Struct, frozen=True, kw_only=True):
    standing: Standing
    # As `namespace/name`. Empty if it no longer runs.
    pod: str = ""
    node: str = ""
    image: str = ""
    driver: str = ""
    gpu_model: str = ""
    slowed_by: str | None = None
    readings: list[devices.Beside] = []
    # What sets it apart from most of the others.
    differs_in: list[str] = []

    @property
    def differences(self) -> str:
        """In sentences. Empty if there are none."""
        odd = [each for each in self.readings if each.stands_out]
        said = [
            f"{each.label}: {each.own:,.0f} against {each.peers:,.0f} {each.unit}".strip() for each in odd
        ]
        facts = [label for label in _FACTS.values() if label in self.differs_in]
        sentences = (
            said and f"Its GPU stands apart from theirs. {'. '.join(said)}.",
            self.slowed_by not in (None, "No") and f"Its GPU is slowed by: {str(self.slowed_by).lower()}.",
            facts and f"It has another {listed(facts)}.",
        )
        return " ".join(str(each) for each in sentences if each)


class Replicas(msgspec.Struct, frozen=True):
    """The slow ones first."""

    at: datetime | None
    count: int
    replicas: list[Row]


def of(slo: Slo, now: datetime) -> Replicas:
    if (speaker := selectors.comparer(slo)) is None:
        return Replicas(None, 0, [])
    shown = speaker.replicas[:MOST_SHOWN]
    live = slo.cluster.pods.live().filter(
        namespace__in=speaker.namespaces, name__in=[s.replica.pod for s in shown]
    )
    pods = {pod.name: pod for pod in live.select_related("node").prefetch_related("holdings")}
    states = devices.states(Device.objects.filter(holdings__pod__in=pods.values()), now)
    rows = [_row(standing, pods.get(standing.replica.pod), states) for standing in shown]
    return Replicas(
        speaker.standing.at, len(speaker.compared), [_with_differences(row, rows) for row in rows]
    )


def _row(standing: Standing, pod: Pod | None, states: dict[int, devices.State]) -> Row:
    if pod is None or pod.node is None:
        return Row(standing=standing)
    held = {holding.device_id for holding in pod.holdings.all()}
    own, others = (
        [state for card, state in states.items() if (card in held) == is_own] for is_own in (True, False)
    )
    reasons = sorted({state.slowed_by for state in own if state.slowed_by}, key=lambda reason: reason == "No")
    return Row(
        standing=standing,
        pod=str(pod),
        node=pod.node.name,
        image=pod.image,
        driver=pod.node.driver,
        gpu_model=pod.node.model,
        slowed_by=next(iter(reasons), None),
        readings=devices.beside(own, others),
    )


def _with_differences(row: Row, rows: list[Row]) -> Row:
    others = [other for other in rows if other is not row and other.pod]
    found = [reading.label.lower() for reading in row.readings if reading.stands_out]
    for name, label in _FACTS.items() if row.pod and others else ():
        usual, count = Counter(getattr(other, name) for other in others).most_common(1)[0]
        if getattr(row, name) != usual and 2 * count > len(others):
            found.append(label)
    return msgspec.structs.replace(row, differs_in=found)
