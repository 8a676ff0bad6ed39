"""Random nodes and pods, in sizes that often fit exactly or miss by a little."""

from tests.analysis.builders import GPU, REQUIRED, affinity, rule

HOSTNAME = "kubernetes.io/hostname"
RUNTIME_CLASS = "sandbox"
TAINTS = [
    {"key": "team", "value": "vision", "effect": "NoSchedule"},
    {"key": "team", "value": "speech", "effect": "NoSchedule"},
    {"key": "team", "value": "vision", "effect": "NoExecute"},
    {"key": "spot", "effect": "PreferNoSchedule"},
]
TOLERATIONS = [
    *TAINTS,
    {"key": "team", "value": "vision"},
    {"key": "team"},
    {"key": "team", "operator": "Exists"},
    {"operator": "Exists", "effect": "NoExecute"},
    {"operator": "Exists"},
    {"key": "node.kubernetes.io/unschedulable", "operator": "Exists"},
]
RULES = [
    rule("zone", "In", "a", "b"),
    rule("zone", "NotIn", "a"),
    rule("zone", "Exists"),
    rule("rack", "DoesNotExist"),
    rule("rack", "Gt", "9"),
    rule("rack", "Lt", "10"),
]
QUANTITIES = {
    "cpu": ["250m", "0.5", "1", "2", "4", "6e0"],
    "memory": ["512Mi", "1G", "1.5Gi", "4Gi", "8Gi"],
    "ephemeral-storage": ["0", "1Gi", "10Gi"],
    GPU: ["0", "1", "1", "2", "4"],
    "example.com/nic": ["0", "0", "1"],
}


def random_node(rng, name):
    labels = {"zone": rng.choice(["a", "b", "c", None]), "rack": rng.choice(["2", "9", "10", "x", None])}
    capacity = {
        "cpu": rng.choice(["8", "16", "31500m"]),
        "memory": rng.choice(["16Gi", "32G", "64Gi"]),
        "ephemeral-storage": rng.choice(["10Gi", "100Gi"]),
        "pods": rng.choice(["2", "4", "110"]),
        GPU: rng.choice(["0", "4", "8", "8", "8"]),
        "example.com/nic": rng.choice(["0", "4"]),
    }
    return {
        "metadata": {"name": name, "labels": {HOSTNAME: name} | {k: v for k, v in labels.items() if v}},
        "spec": {"unschedulable": rng.random() < 0.15, "taints": rng.sample(TAINTS, rng.random() < 0.4)},
        "status": {"capacity": capacity, "allocatable": capacity},
    }


def random_container(rng, name):
    limits = {key: rng.choice(values) for key, values in QUANTITIES.items() if rng.random() < 0.55}
    requests = {"cpu": "100m"} if rng.random() < 0.2 else {}
    return {"name": name, "image": "none", "resources": {"limits": limits, "requests": requests}}


def random_term(rng, names):
    term = {"matchExpressions": rng.sample(RULES, rng.choice([0, 1, 1, 2]))}
    if rng.random() < 0.3:
        term["matchFields"] = [rule("metadata.name", rng.choice(["In", "NotIn"]), rng.choice(names))]
    return term


def apart_from(app):
    term = {"labelSelector": {"matchLabels": {"app": app}}, "topologyKey": "zone"}
    return {"podAntiAffinity": {REQUIRED: [term]}}


def loner():
    """A pod with room anywhere in one zone, which only its anti-affinity keeps from following its twin."""
    spec = {
        "containers": [{"name": "main", "image": "none", "resources": {"limits": {}}}],
        "nodeSelector": {"zone": "a"},
        "tolerations": [{"operator": "Exists"}],
        "affinity": apart_from("loner"),
    }
    return {
        "metadata": {"namespace": "default", "generateName": "pod-", "labels": {"app": "loner"}},
        "spec": spec,
    }


def random_pod(rng, names):
    spec = {
        "containers": [random_container(rng, f"app-{i}") for i in range(rng.choice([1, 1, 2]))],
        "initContainers": [
            random_container(rng, f"init-{i}") | rng.choice([{}, {"restartPolicy": "Always"}])
            for i in range(rng.choice([0, 0, 1, 3]))
        ],
        "tolerations": rng.sample(TOLERATIONS, rng.choice([0, 1, 2])),
        "nodeSelector": rng.choice([{}, {}, {}, {"zone": rng.choice("abc")}, {HOSTNAME: rng.choice(names)}]),
        "affinity": {},
    }
    if rng.random() < 0.4:
        spec["affinity"] |= affinity(*(random_term(rng, names) for _ in range(rng.choice([1, 2]))))
    if rng.random() < 0.08:
        spec["affinity"] |= apart_from("db")
    if rng.random() < 0.1:
        spec["runtimeClassName"] = RUNTIME_CLASS
    if rng.random() < 0.1:
        # The API server refuses pod-level amounts below the containers' sum.
        for container in spec["containers"] + spec["initContainers"]:
            container["resources"]["limits"].pop("cpu", None)
        spec["resources"] = {rng.choice(["requests", "limits"]): {"cpu": rng.choice(["2", "12"])}}
    if rng.random() < 0.03:
        spec["schedulingGates"] = [{"name": "example.com/quota"}]
    labels = {"app": "db" if rng.random() < 0.15 else "train"}
    return {"metadata": {"namespace": "default", "generateName": "pod-", "labels": labels}, "spec": spec}
