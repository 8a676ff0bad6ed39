"""Choosing one context from a kubeconfig. Only the file given is ever read: there is no default."""

import base64
import json
import os
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from kubernetes.config import incluster_config
from msgspec.structs import replace
from urllib3.util import parse_url

from gpufleet.connectors.kubernetes import documents
from gpufleet.connectors.kubernetes.errors import KubeconfigError
from gpufleet.connectors.kubernetes.profile import Cluster, Profile, Section, User
from gpufleet.connectors.kubernetes.tls import tls_context

T = TypeVar("T")
MAX_NAMES_SHOWN = 20


class _Entry(Section, frozen=True):
    name: str
    context: Any = {}
    cluster: Any = {}
    user: Any = {}


class _Context(Section, frozen=True):
    cluster: str = ""
    user: str = ""


class _Document(Section, frozen=True):
    current_context: str = ""
    contexts: list[_Entry] = []
    clusters: list[_Entry] = []
    users: list[_Entry] = []


def read_kubeconfig(path: Path, context: str | None) -> str:
    """A kubeconfig, as JSON, that holds only this context and works from any folder."""
    profile = parse_profile(documents.read_text(path, "kubeconfig"), context)
    profile = self_contained(profile, path.absolute().parent)
    # Built only so that a damaged certificate is reported now.
    tls_context(profile.cluster, profile.user)
    return json.dumps(profile.as_kubeconfig())


def refuse_local(profile: Profile) -> None:
    user = profile.user
    if user.exec:
        raise KubeconfigError(
            "This kubeconfig runs a program to sign in (exec), so it is accepted only on the command line."
            " Run `gpufleet cluster add NAME --kubeconfig FILE`, or give it a service account's token."
        )
    files = {
        "certificate-authority": profile.cluster.certificate_authority,
        "client-certificate": user.client_certificate,
        "client-key": user.client_key,
        "tokenFile": user.token_file,
    }
    if named := [name for name, path in files.items() if path]:
        raise KubeconfigError(
            f"This kubeconfig refers to a file ({', '.join(named)}), so it is accepted only on the command"
            " line. `kubectl config view --minify --flatten` prints one with its certificates inside. A token"
            " goes in as `token`."
        )


def contexts(text: str) -> tuple[list[str], str]:
    """Their names, and the current one's."""
    document = _shaped(documents.parse(text), _Document, "The kubeconfig")
    return [entry.name for entry in document.contexts], document.current_context


def parse_profile(text: str, context: str | None = None) -> Profile:
    document = _shaped(documents.parse(text), _Document, "The kubeconfig")
    if not document.contexts:
        raise KubeconfigError("The kubeconfig has no contexts.")
    name = context or document.current_context
    if not name:
        raise KubeconfigError(
            f"The kubeconfig has no current context. Choose one of: {_names(document.contexts)}."
        )
    chosen = _entry(document.contexts, "context", name, _Context)
    cluster = _entry(document.clusters, "cluster", chosen.cluster, Cluster)
    user = _entry(document.users, "user", chosen.user, User) if chosen.user else User()
    _check_server(cluster.server, chosen.cluster)
    if user.auth_provider:
        # Renewing such a sign-in can use up the refresh token that the owner's kubectl relies on.
        raise KubeconfigError(
            f"The user {chosen.user!r} signs in through auth-provider, which gpufleet does not support. "
            "Use an exec plugin, a client certificate or a service account's token."
        )
    return Profile(name, replace(cluster, server=cluster.server.rstrip("/")), user)


def in_cluster_profile() -> Profile:
    host, port = os.environ.get("KUBERNETES_SERVICE_HOST"), os.environ.get("KUBERNETES_SERVICE_PORT")
    if not host or not port:
        raise KubeconfigError(
            "gpufleet is not running in a Kubernetes pod: KUBERNETES_SERVICE_HOST or "
            "KUBERNETES_SERVICE_PORT is not set. Give it a kubeconfig."
        )
    server = f"https://[{host}]:{port}" if ":" in host else f"https://{host}:{port}"
    _check_server(server, "in-cluster")
    cluster = Cluster(server=server, certificate_authority=incluster_config.SERVICE_CERT_FILENAME)
    return Profile("in-cluster", cluster, User(token_file=incluster_config.SERVICE_TOKEN_FILENAME))


def self_contained(profile: Profile, folder: Path) -> Profile:
    """Inline the certificate files. A token file is rotated, so it stays a path."""

    def inlined(data: str, file: str, what: str) -> str:
        return data or (file and base64.b64encode(documents.read_bytes(folder / file, what)).decode())

    cluster, user, plugin = profile.cluster, profile.user, profile.user.exec
    authority = inlined(
        cluster.certificate_authority_data, cluster.certificate_authority, "certificate authority"
    )
    # As in kubectl, a bare command is looked up on PATH and any other is relative to the kubeconfig.
    if plugin and os.sep in plugin.command:
        plugin = replace(plugin, command=str(folder / plugin.command))
    user = replace(
        user,
        client_certificate="",
        client_certificate_data=inlined(
            user.client_certificate_data, user.client_certificate, "client certificate"
        ),
        client_key="",
        client_key_data=inlined(user.client_key_data, user.client_key, "client key"),
        token_file=user.token_file and str(folder / user.token_file),
        exec=plugin,
    )
    cluster = replace(cluster, certificate_authority="", certificate_authority_data=authority)
    return Profile(profile.name, cluster, user)


def _entry(entries: list[_Entry], kind: str, name: str, shape: type[T]) -> T:
    found = [entry for entry in entries if entry.name == name]
    if not found:
        raise KubeconfigError(f"The kubeconfig has no {kind} named {name!r}. It has: {_names(entries)}.")
    if len(found) > 1:
        raise KubeconfigError(f"The kubeconfig has more than one {kind} named {name!r}.")
    return _shaped(getattr(found[0], kind), shape, f"The kubeconfig's {kind} {name!r}")


def _shaped(value: Any, shape: type[T], what: str) -> T:
    try:
        return msgspec.convert(value, shape)
    except msgspec.ValidationError as error:
        # msgspec names types and fields, never values.
        raise KubeconfigError(f"{what} has the wrong shape: {error}.") from None
    except UnicodeError:
        raise KubeconfigError(f"{what} holds text that is not valid Unicode.") from None


def _names(entries: list[_Entry]) -> str:
    names = ", ".join(repr(entry.name) for entry in entries[:MAX_NAMES_SHOWN]) or "none"
    unshown = len(entries) - MAX_NAMES_SHOWN
    return f"{names} and {unshown} more" if unshown > 0 else names


def _check_server(server: str, name: str) -> None:
    if not server:
        raise KubeconfigError(f"The cluster {name!r} has no server.")
    try:
        url = parse_url(server)
    except ValueError:
        url = None
    # The address is shown to users, so it must not carry a password or a token.
    if (
        not url
        or url.scheme not in ("http", "https")
        or not url.host
        or url.auth
        or url.query
        or url.fragment
    ):
        raise KubeconfigError(f"The server of the cluster {name!r} must look like https://HOST:PORT.")
