"""A pool of connections to one API server, with the credentials of the moment."""

import math
import time
from dataclasses import dataclass, field
from datetime import UTC, datetime
from ipaddress import ip_address
from pathlib import Path
from urllib.parse import unquote

import urllib3
from kubernetes.client import Configuration
from kubernetes.client.rest import RESTClientObject
from msgspec.structs import replace
from urllib3.util import parse_url

from gpufleet.connectors.kubernetes import documents, plugin
from gpufleet.connectors.kubernetes.errors import KubeconfigError
from gpufleet.connectors.kubernetes.kubeconfig import self_contained
from gpufleet.connectors.kubernetes.profile import Cluster, Profile, User
from gpufleet.connectors.kubernetes.tls import tls_context

POOL_SIZE = 32
TOKEN_FILE_SECONDS = 300
# Plugins hand back a cached token until it expires, and must not be run for every request meanwhile.
MIN_PLUGIN_SECONDS = 10


@dataclass(frozen=True, eq=False)
class Session:
    pool: urllib3.PoolManager
    headers: urllib3.HTTPHeaderDict = field(repr=False)
    renew_at: float

    def masked(self, text: str) -> str:
        """The text without our credentials, which a gateway's error may quote."""
        secret = self.headers.get("Authorization", "").partition(" ")[2]
        return text.replace(secret, "[hidden]") if len(secret) >= 8 else text


def open_session(profile: Profile, seconds: float) -> Session:
    """Obtain credentials afresh, taking at most `seconds`. Nothing connects yet."""
    profile = self_contained(profile, Path())
    user, lifetime = profile.user, math.inf
    if user.token_file:
        user = replace(user, token=documents.read_text(Path(user.token_file), "token file"))
        lifetime = TOKEN_FILE_SECONDS
    elif user.exec and not user.token:
        user, expiry = plugin.sign_in(user.exec, profile.cluster, user, seconds)
        if expiry:
            lifetime = max((expiry - datetime.now(UTC)).total_seconds(), MIN_PLUGIN_SECONDS)
    return Session(_pool(profile.cluster, user), _headers(user), time.monotonic() + lifetime)


def _pool(cluster: Cluster, user: User) -> urllib3.PoolManager:
    # The official client picks the proxy from the environment, as kubectl does.
    configuration = Configuration(
        host=cluster.server,
        verify_ssl=not cluster.insecure_skip_tls_verify,
        tls_server_name=cluster.tls_server_name or None,
        connection_pool_maxsize=POOL_SIZE,
    )
    configuration.keep_alive = True
    if cluster.proxy_url:
        configuration.proxy, configuration.no_proxy = cluster.proxy_url, ""
    elif _is_loopback(cluster.server):
        configuration.proxy = None
    try:
        if configuration.proxy and (login := parse_url(configuration.proxy).auth):
            configuration.proxy_headers = urllib3.make_headers(proxy_basic_auth=unquote(login))
        pool = RESTClientObject(configuration).pool_manager
    except ImportError:
        raise KubeconfigError("A SOCKS proxy needs the PySocks package, which is not installed.") from None
    except ValueError:
        raise KubeconfigError("The address of the cluster's proxy must look like http://HOST:PORT.") from None
    pool.connection_pool_kw["ssl_context"] = tls_context(cluster, user)
    return pool


def _is_loopback(server: str) -> bool:
    host = (parse_url(server).host or "").strip("[]")
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _headers(user: User) -> urllib3.HTTPHeaderDict:
    headers = urllib3.HTTPHeaderDict({"User-Agent": "gpufleet", "Accept": "application/json, */*"})
    if user.token:
        headers["Authorization"] = f"Bearer {user.token.strip()}"
    elif user.username:
        headers.update(
            urllib3.make_headers(basic_auth=f"{user.username}:{user.password}", basic_auth_encoding="utf-8")
        )
    if user.as_user:
        headers["Impersonate-User"] = user.as_user
    for group in user.as_groups:
        headers.add("Impersonate-Group", group)
    if not all(value.isascii() and value.isprintable() for value in headers.values()):
        raise KubeconfigError(
            "The kubeconfig's token or user name holds a line break or a non-ASCII character."
        )
    return headers
