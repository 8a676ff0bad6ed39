"""Running a kubeconfig's exec plugin, such as `aws eks get-token`.

The official client's runner cannot be stopped when a plugin hangs, and carries on without
credentials when one fails.
"""

import base64
import json
import os
import signal
import subprocess
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec.structs import replace

from gpufleet.connectors.kubernetes.errors import KubeconfigError, Unreachable
from gpufleet.connectors.kubernetes.profile import Cluster, Plugin, Section, User


class _Issued(Section, frozen=True, rename="camel"):
    token: str = ""
    client_certificate_data: str = ""
    client_key_data: str = ""
    expiration_timestamp: Annotated[datetime, msgspec.Meta(tz=True)] | None = None


class _Output(Section, frozen=True):
    status: _Issued


def sign_in(plugin: Plugin, cluster: Cluster, user: User, seconds: float) -> tuple[User, datetime | None]:
    """The user with the credentials that the plugin issued, and when those expire."""
    # Its arguments and output may hold secrets, so messages give only its name.
    name = f"The kubeconfig's sign-in command {Path(plugin.command).name!r}"
    try:
        issued = msgspec.json.decode(_run(plugin, cluster, name, seconds), type=_Output).status
    except (ValueError, msgspec.DecodeError, RecursionError):
        raise KubeconfigError(f"{name} did not print an ExecCredential.") from None
    if not issued.token and not issued.client_certificate_data:
        raise KubeconfigError(f"{name} gave neither a token nor a certificate.")
    if issued.client_certificate_data:
        user = replace(
            user,
            client_certificate_data=base64.b64encode(issued.client_certificate_data.encode()).decode(),
            client_key_data=base64.b64encode(issued.client_key_data.encode()).decode(),
        )
    return replace(user, token=issued.token), issued.expiration_timestamp


def _run(plugin: Plugin, cluster: Cluster, name: str, seconds: float) -> bytes:
    try:
        process = subprocess.Popen(
            [plugin.command, *plugin.args],
            env=_environment(plugin, cluster),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            # In a group of its own, so that its children can be stopped with it.
            start_new_session=True,
        )
    except OSError as error:
        raise KubeconfigError(f"{name} cannot be run: {error.strerror}.") from None
    with process:
        try:
            output, _ = process.communicate(timeout=seconds)
        except subprocess.TimeoutExpired:
            raise Unreachable(f"{name} timed out. It may be waiting for someone to sign in.") from None
        finally:
            if process.returncode is None:
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)
    if process.returncode:
        raise KubeconfigError(
            f"{name} failed with exit status {process.returncode}. Run it by hand to see why."
        )
    return output


def _environment(plugin: Plugin, cluster: Cluster) -> dict[str, str]:
    spec: dict[str, Any] = {"interactive": False}
    if plugin.provide_cluster_info:
        spec["cluster"] = msgspec.to_builtins(replace(cluster, extensions=[]))
        for extension in cluster.extensions:
            if extension.name == "client.authentication.k8s.io/exec":
                spec["cluster"]["config"] = msgspec.to_builtins(extension.extension)
    request = {"apiVersion": plugin.api_version, "kind": "ExecCredential", "spec": spec}
    own = {variable.name: variable.value for variable in plugin.env}
    return {**os.environ, **own, "KUBERNETES_EXEC_INFO": json.dumps(request)}
