"""The year before gpufleet came, as the team's own sheets. One rack was worse than the others."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, date, datetime, time, timedelta
from random import Random

from django.utils import timezone

from apps.accounts.models import User
from apps.reliability.services import imports
from gpufleet.simulator.host import Host

DAYS, OUTAGES_A_DAY, WORSE = 365, 0.009, 3.5
# With its weight, and the part that is replaced when one is.
_CAUSES = {
    "GPU fell off the bus": (5, "GPU"),
    "Uncorrectable GPU memory error": (4, "GPU"),
    "NVLink or NVSwitch error": (2, "GPU tray"),
    "A network adapter failed": (3, "NIC"),
    "Power supply": (1, "PSU"),
    "Driver hang": (4, ""),
}


def load(cluster: str, hosts: Sequence[Host], manager: User) -> None:
    first, random = timezone.now().date() - timedelta(days=DAYS), Random(11)
    options = imports.Options(cluster, len(hosts), first, DAYS, date_order="dmy")
    imports.store("nodes.csv", _sheet(_nodes(hosts, first)), options, actor=manager)
    imports.store("outages.csv", _sheet(_outages(hosts, first, random)), options, actor=manager)


def _nodes(hosts: Sequence[Host], first: date) -> Iterator[Sequence[object]]:
    yield "Host", "Model", "Rack", "Replacement policy", "Installed"
    for number, host in enumerate(hosts):
        installed = first - timedelta(days=(30, 200, 500)[number % 3])
        yield host.name, host.model.name, host.rack, ("First fault", "Third fault")[number % 2], installed


def _outages(hosts: Sequence[Host], first: date, random: Random) -> Iterator[Sequence[object]]:
    racks = list(dict.fromkeys(host.rack for host in hosts))
    begin, rows = datetime.combine(first, time(), UTC), []
    for host in hosts:
        rate, day = OUTAGES_A_DAY * (WORSE if host.rack == racks[len(racks) // 2] else 1), 0.0
        while (day := day + random.expovariate(rate)) < DAYS - 1:
            [cause] = random.choices(list(_CAUSES), [weight for weight, _ in _CAUSES.values()])
            part = _CAUSES[cause][1] * (random.random() < 0.15)
            lasted = min(random.lognormvariate(1.2 if part else -1, 0.9), DAYS - 0.5 - day)
            rows.append((day, lasted, host.name, cause, part))
            day += lasted
    for day, lasted, rack in ((95.4, 2.1, racks[1 % len(racks)]), (251.1, 1.8, racks[-1])):
        rows += [(day, lasted, host.name, "Rack power", "") for host in hosts if host.rack == rack]
    yield from (["GPU fleet: outages"], [], ["Host", "Down since", "Back up", "Cause", "Part replaced"])
    for day, lasted, name, cause, part in sorted(rows):
        yield name, *(f"{begin + timedelta(at):%d.%m.%Y %H:%M}" for at in (day, day + lasted)), cause, part


def _sheet(rows: Iterable[Sequence[object]]) -> bytes:
    csv.writer(text := io.StringIO(), delimiter=";").writerows(rows)
    return text.getvalue().encode()
