"""Every node that is in doubt or out of service, whoever took it out."""

from dataclasses import dataclass
from typing import Any

from django.core.paginator import Paginator
from django.db.models import Case, Count, When
from django.utils import timezone

from apps.inventory.models import Cluster, Health, HealthPeriod, Node
from apps.inventory.services.health import AT_REST
from apps.remediation import selectors
from apps.remediation.pages import budget, progress

PAGE_SIZE, MOST_OTHERS = 50, 20


@dataclass(frozen=True)
class Row:
    period: HealthPeriod
    plan: progress.Progress | None
    cordon_lifted: bool

    @property
    def group(self) -> str:
        return "Overdue" if self.period.is_overdue else self.period.get_state_display()


def context(clusters: list[Cluster], state: str, page_number: str | None) -> dict[str, Any]:
    periods = selectors.standings().filter(node__cluster__in=clusters)
    counts = dict(periods.values_list("state").annotate(Count("pk")))
    ranks = [When(state=each, then=rank) for rank, each in enumerate(Health)]
    rank = Case(When(due_at__lte=timezone.now(), then=-1), *ranks)
    chosen = periods.filter(state=state) if state else periods
    page = Paginator(chosen.defer("node__labels").order_by(rank, "due_at", "pk"), PAGE_SIZE).get_page(
        page_number
    )
    nodes = [period.node_id for period in page]
    unfinished = selectors.open_node_plans().filter(node__in=nodes, cluster__allow_actions=True)
    plans = {each.plan.node_id: each for each in progress.of(unfinished.order_by("pk"))}
    lifted = set(selectors.open_holds().exclude(lifted_at=None).values_list("node", flat=True))
    others = Node.objects.with_gpus().filter(budget.spends_it(), cluster__in=clusters, health__in=AT_REST)
    return {
        "page": page,
        "rows": [Row(period, plans.get(period.node_id), period.node_id in lifted) for period in page],
        "states": [(each, counts[each]) for each in Health if each in counts],
        "total": sum(counts.values()),
        "others": others.select_related("cluster").defer("labels").order_by("name")[:MOST_OTHERS],
        "other_count": others.count(),
        "budgets": [each for each in map(budget.of, clusters) if each.nodes],
    }
