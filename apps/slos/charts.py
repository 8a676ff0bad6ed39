"""The SLO pages' charts."""

from datetime import datetime, timedelta

from apps.core import figures
from apps.core.figures import Figure, milliseconds
from apps.slos.models import Slo, Study
from apps.slos.services.counting import STEP
from gpufleet.analysis.serving.burn import HOUR, RULES, Counts

RECENT = timedelta(hours=24)


def of_slo(slo: Slo, now: datetime) -> dict[str, Figure]:
    rows = list(slo.buckets.order_by("at").values_list("at", "good", "total"))
    if not any(total for _, _, total in rows):
        return {}
    return {
        "budget_chart": _budget(slo, rows),
        "burn_chart": _burn(slo, [r for r in rows if r[0] > now - RECENT], now),
    }


def _budget(slo: Slo, rows: list[tuple[datetime, float, float]]) -> Figure:
    allowed, bad, left = (1 - slo.target) * sum(total for _, _, total in rows), 0.0, {}
    for at, good, total in rows:
        bad += max(total - good, 0)
        left[int(at.timestamp()) // HOUR] = milliseconds(at), round(100 * (1 - bad / allowed), 2)
    line = figures.line(
        "Budget left", [x for x, _ in left.values()], [y for _, y in left.values()], "series-1", "%"
    )
    rules = [figures.rule("y", 0, "Spent", "critical")]
    return figures.figure(
        [line], figures.time_axis(), figures.axis(ticksuffix="%", rangemode="tozero"), shapes=rules
    )


def _burn(slo: Slo, rows: list[tuple[datetime, float, float]], now: datetime) -> Figure:
    burns = {int(at.timestamp()): Counts(good, total).burn(slo.target) for at, good, total in rows}
    times = range(min(burns), max(burns) + 1, STEP) if burns else range(0)
    bars = figures.bars(
        "Burn rate", [1000 * at for at in times], [burns.get(at) for at in times], "series-1", "×"
    )
    rules = [
        figures.rule("y", rule.threshold(slo.period_days), f"{rule.name.capitalize()} burn")
        for rule in RULES[:2]
    ]
    span = [milliseconds(now - RECENT), milliseconds(now + RECENT / 96)]
    return figures.figure(
        [bars],
        figures.time_axis(range=span),
        figures.axis(ticksuffix="×", rangemode="tozero"),
        shapes=rules,
        bargap=0,
    )


def of_study(study: Study) -> Figure:
    found = study.found
    shares = [share for share in found.shares if share.slow_ms or share.fast_ms]
    labels = [share.stage.label for share in shares]
    blamed = None if found.is_tentative else found.stage
    colours = ["critical" if share.stage is blamed else "series-1" for share in shares]
    bars = [
        figures.bars(
            "Over budget", labels, [share.slow_ms for share in shares], "series-1", "ms", across=True
        ),
        figures.bars("Within budget", labels, [s.fast_ms for s in shares], "line-strong", "ms", across=True),
    ]
    bars[0]["marker"]["line"] = {"color": [f"--{colour}" for colour in colours], "width": 2}
    stages = figures.axis(autorange="reversed", showgrid=False)
    return figures.figure(bars, figures.axis("Mean, in milliseconds"), stages, showlegend=True, bargap=0.3)
