"""Three months of past incidents, so that reviews, responder load and accuracy have something to show.

They happened on a pool that has since left the cluster, so no live node's health or budget is touched.
The product's own services diagnose, account for and review them, on a clock that is turned back.
"""

from collections.abc import Mapping
from datetime import timedelta
from random import Random

from django.db import transaction

from apps.accounts.models import User
from apps.activity.models import Delivery
from apps.inventory.models import Cluster
from apps.postmortems.services import rules, upkeep
from gpufleet.demo.history import episodes, good_runs, reviewing, troubles
from gpufleet.demo.history.clock import turned_back
from gpufleet.demo.history.past import Past
from gpufleet.demo.history.troubles import Trouble

DAYS, SEED = 88, 7
_RULES = {"severity": "critical", "gpu_hours": 50, "repeats": 5, "cost_per_gpu_hour": 2.5}
_BUDGET_HOURS = {"Platform": 40, "Research": 20, "Vision": 24, "Speech": 24}


@transaction.atomic
def write(cluster: Cluster, days: int = DAYS, counts: Mapping[Trouble, int] = troubles.COUNTS) -> None:
    """Call before any worker starts, with the demo's people and teams in place."""
    with turned_back() as clock:
        past = Past(cluster, clock, Random(SEED), User.objects.in_bulk(field_name="username"))
        first_day = (clock.today - timedelta(days=days)).replace(hour=0, minute=0, second=0)
        clock.go(first_day - timedelta(days=1))
        rules.change(actor=past.people["manager"], version=0, budgets=_BUDGET_HOURS, **_RULES)
        past.add_pool()
        order = [trouble for trouble, count in counts.items() for _ in range(count)]
        past.random.shuffle(order)
        # The newest is a large one, so that a review is waiting to be written.
        order.append(troubles.OFF_BUS)
        faults = [number for number, trouble in enumerate(order) if trouble.recipe]
        for number, trouble in enumerate(order):
            clock.go(
                first_day + timedelta(days=(number + past.random.random() * 0.6) * (days - 2) / len(order))
            )
            told = number in (faults[-1], *faults[-4:-3])
            incident = episodes.play(
                past, trouble, override=number in (faults[-1], *faults[-12:-11]), tell_customer=told
            )
            upkeep.follow(incident.pk)
        reviewing.work_through(past)
        good_runs.write(past, first_day)
        clock.go(clock.today - timedelta(days=1))
        past.remove_pool()
    # It is all over, so nothing may be paged or proposed for it.
    Delivery.objects.filter(event__cluster_id=cluster.pk).delete()
