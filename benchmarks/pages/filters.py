"""The filters, searches and deep pages of each route. `{node}` and the like are filled in."""

_SEARCHES = [
    f"list=1&q={text}"
    for text in (
        "{node}",
        "{uuid}",
        "{pod}",
        "gpu",
        "Xid+79",
        "out+of+memory",
        "research/llm",
        "4211",
        "zzzz",
    )
]
_INCIDENTS = ["node={node}", "device={uuid}", "namespace=research", "cause=gpu_off_bus", "needs=update"]
_NODES = ["cluster={cluster}", "rack={rack}", "health=suspect", "telemetry=fresh"]
_SIGNALS = ["kind=xid&code=79&days=365", "q=out+of+memory&days=365", "q=zzzz&days=365"]
_AUDIT = ["q=zzzz", "actor=manager", "kind=token", "cluster={cluster}", "until=2000-01-01"]
_RANGES = ["range=6h", "range=24h", "range=30d"]
_YEAR = ["days=365"]
# A page past the end gives the last.
_LAST = "page=9999"

FILTERS = {
    "/": ["cluster={cluster}"],
    "/search/": [*_SEARCHES, "job={job}", f"q=gpu&group=incidents&{_LAST}", f"q=train&group=pods&{_LAST}"],
    "/api/v1/search/": ["q={node}", "q=out+of+memory"],
    "/incidents/": [
        *(f"status=all&{each}" for each in [*_INCIDENTS, "q={node}", "q=research+memory", "q=zzzz", _LAST]),
        "status=resolved",
        "severity=critical",
    ],
    "/api/v1/incidents/": [*_INCIDENTS, "status=open", "status=resolved"],
    "/incidents/panel/": ["node={node_id}", "device={card_id}"],
    "/incidents/search/": [*_SIGNALS, f"days=365&{_LAST}"],
    "/api/v1/signals/": _SIGNALS,
    "/incidents/{pk}/evidence/": [_LAST],
    "/incidents/{pk}/pods/": [_LAST],
    "/incidents/{pk}/timeline/": ["q=gpu&lane=evidence"],
    "/incidents/{pk}/updates/write/": ["audience=Research"],
    "/nodes/": [*_NODES, "q=node-1", "state=healthy", "gpus=free", "fits=4&tainted=false", _LAST],
    "/api/v1/nodes/": _NODES,
    "/api/v1/devices/": ["node={node}", "missing=true"],
    "/api/v1/pods/": ["node={node}", "namespace=research", "phase=Pending", "job={key}"],
    "/panels/nodes/{pk}/charts/": _RANGES,
    "/panels/devices/{pk}/charts/": _RANGES,
    "/nodes/out-of-service/": ["state=quarantined", _LAST],
    "/api/v1/actions/": ["state=proposed", "state=succeeded", "node={node}", "cluster={cluster}"],
    "/api/v1/plans/": ["node={node}"],
    "/approvals/request/{cluster}/{name}/": ["pod=research/{pod}"],
    "/reviews/": _YEAR,
    "/reviews/rows/{name}/": [f"days=365&{_LAST}"],
    "/api/v1/review-report/": _YEAR,
    "/api/v1/review-report/{name}/": _YEAR,
    "/reliability/power/": ["by=gpu&days=30"],
    "/reliability/links/": ["days=30"],
    "/reliability/rollouts/": ["slowdown=1"],
    **{
        f"/api/v1/reliability/{study}/": ["cluster={cluster}"]
        for study in ("report", "cohorts", "spares", "cards", "rollouts", "power", "cooling", "links")
    },
    "/api/v1/reliability/card/": ["cluster={cluster}&uuid={uuid}"],
    "/paging/": ["trouble=true", "sort=page", "cluster={cluster}"],
    "/paging/load/": _YEAR,
    "/api/v1/paging/load/": _YEAR,
    "/paging/alerts/": ["days=365&paged=true&night=true", "person=on-call"],
    "/causes/accuracy/": _YEAR,
    "/audit/": _AUDIT,
    "/api/v1/audit/": _AUDIT,
}
