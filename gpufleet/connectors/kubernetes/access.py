"""Which rights gpufleet needs in a cluster, which of them it lacks, and how to grant them."""

import hashlib
from dataclasses import dataclass, replace
from typing import Any

import yaml

from gpufleet.connectors.kubernetes import replies
from gpufleet.connectors.kubernetes.client import Client
from gpufleet.connectors.kubernetes.errors import BadReply, Forbidden, NotFound
from gpufleet.connectors.kubernetes.resources import (
    BUDGETS,
    EVENTS,
    NODES,
    PODS,
    RESOURCE_CLAIMS,
    RESOURCE_SLICES,
    RESOURCES,
    Resource,
)
from gpufleet.domain.kube import Named, Struct

RBAC = "rbac.authorization.k8s.io"
UNKNOWN_IDENTITY = "REPLACE-WITH-THE-USER-NAME"


@dataclass(frozen=True)
class Permission:
    resource: str
    group: str
    verbs: tuple[str, ...]
    required: bool
    # What is lost without it.
    feature: str


def _to_follow(resource: Resource, feature: str) -> Permission:
    return Permission(resource.name, resource.group, ("list", "watch"), not resource.optional, feature)


PERMISSIONS = (
    _to_follow(NODES, "seeing nodes and their GPUs"),
    _to_follow(PODS, "seeing pods and noticing when they fail"),
    _to_follow(EVENTS, "Kubernetes events as evidence in incidents"),
    Permission("pods/log", "", ("get",), False, "the last lines of a failed container's log"),
    Permission(
        "pods/proxy", "", ("get",), False, "GPU telemetry where pod IPs cannot be reached, as from a laptop"
    ),
    _to_follow(BUDGETS, "seeing which pods a disruption budget protects"),
    _to_follow(RESOURCE_SLICES, "counting GPUs offered through dynamic resource allocation (DRA)"),
    _to_follow(RESOURCE_CLAIMS, "seeing which pods hold GPUs through dynamic resource allocation (DRA)"),
)


@dataclass(frozen=True)
class AccessReport:
    version: str
    identity: str
    # Each holds only the verbs that are lacking. Rights to an absent API are not asked for.
    missing: list[Permission]
    absent_apis: list[Resource]

    def grant_manifest(self) -> str:
        """YAML for `kubectl apply` that grants what is missing; empty if nothing is."""
        if not self.missing:
            return ""
        subject = _subject(self.identity or UNKNOWN_IDENTITY)
        # Named after its contents, so that applying it cannot replace an earlier grant.
        digest = hashlib.sha256(repr((subject, _rules(self.missing))).encode()).hexdigest()[:8]
        return _dump(_role_and_binding(f"gpufleet-read-{digest}", self.missing, subject))


class _Verdict(Struct, frozen=True):
    allowed: bool


class _AccessReview(Struct, frozen=True):
    status: _Verdict


class _UserInfo(Struct, frozen=True):
    username: str = ""


class _Who(Struct, frozen=True):
    user_info: _UserInfo


class _SelfReview(Struct, frozen=True):
    status: _Who


class _Discovery(Struct, frozen=True):
    resources: list[Named]


def check_access(client: Client) -> AccessReport:
    version = client.version()
    absent = [resource for resource in RESOURCES.values() if resource.group and not _served(client, resource)]
    missing = []
    for permission in PERMISSIONS:
        if RESOURCES.get(permission.resource) in absent:
            continue
        if denied := tuple(verb for verb in permission.verbs if not _allowed(client, permission, verb)):
            missing.append(replace(permission, verbs=denied))
    return AccessReport(version, _identity(client), missing, absent)


def read_only_manifest(namespace: str, name: str) -> str:
    """YAML for a namespace and a service account in it, with every right that reading needs."""
    account = {
        "apiVersion": "v1",
        "kind": "ServiceAccount",
        "metadata": {"name": name, "namespace": namespace},
    }
    subject = _subject(f"system:serviceaccount:{namespace}:{name}")
    return _dump(
        [
            {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": namespace}},
            account,
            *_role_and_binding(f"gpufleet-read:{namespace}:{name}", list(PERMISSIONS), subject),
        ]
    )


def _served(client: Client, resource: Resource) -> bool:
    try:
        return Named(resource.name) in client.call(resource.api_path, _Discovery).resources
    except NotFound:
        return False
    except Forbidden:
        return True  # Discovery is closed to us, which says nothing about the API.


def _allowed(client: Client, permission: Permission, verb: str) -> bool:
    resource, _, subresource = permission.resource.partition("/")
    attributes = {"group": permission.group, "resource": resource, "subresource": subresource, "verb": verb}
    review = {
        "apiVersion": "authorization.k8s.io/v1",
        "kind": "SelfSubjectAccessReview",
        "spec": {"resourceAttributes": attributes},
    }
    return client.call(
        "/apis/authorization.k8s.io/v1/selfsubjectaccessreviews", _AccessReview, review
    ).status.allowed


def _identity(client: Client) -> str:
    review = {"apiVersion": "authentication.k8s.io/v1", "kind": "SelfSubjectReview"}
    try:
        reply = client.call("/apis/authentication.k8s.io/v1/selfsubjectreviews", _SelfReview, review)
    except (NotFound, Forbidden, BadReply):
        return ""  # Clusters older than 1.28 cannot say.
    return replies.one_line(reply.status.user_info.username)


def _subject(identity: str) -> dict[str, str]:
    match identity.split(":"):
        case ["system", "serviceaccount", namespace, name]:
            return {"kind": "ServiceAccount", "name": name, "namespace": namespace}
    return {"apiGroup": RBAC, "kind": "User", "name": identity}


def _rules(permissions: list[Permission]) -> list[dict[str, list[str]]]:
    return [{"apiGroups": [p.group], "resources": [p.resource], "verbs": list(p.verbs)} for p in permissions]


def _role_and_binding(
    name: str, permissions: list[Permission], subject: dict[str, str]
) -> list[dict[str, Any]]:
    return [
        {
            "apiVersion": f"{RBAC}/v1",
            "kind": "ClusterRole",
            "metadata": {"name": name},
            "rules": _rules(permissions),
        },
        {
            "apiVersion": f"{RBAC}/v1",
            "kind": "ClusterRoleBinding",
            "metadata": {"name": name},
            "roleRef": {"apiGroup": RBAC, "kind": "ClusterRole", "name": name},
            "subjects": [subject],
        },
    ]


def _dump(objects: list[dict[str, Any]]) -> str:
    return yaml.safe_dump_all(objects, sort_keys=False, default_flow_style=None, width=120)
