"""Reading dcgm-exporter's series from Prometheus, or from anything that serves its query API."""

import asyncio
import base64
import json
import os
import re
import ssl
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, Generic, TypeVar

import aiohttp
import msgspec

from gpufleet.domain.telemetry import Field
from gpufleet.parsers import dcgm_fields
from gpufleet.parsers.prometheus import AGE, Series, Unusable, bodies
from gpufleet.parsers.redact import mask

Row = TypeVar("Row")

MAX_REPLY_MEGABYTES = 48
# Prometheus scrapes once a minute unless it is told otherwise.
MAX_AGE_SECONDS = 75
# A label holds the node's name, its exporter pod's, or that pod's address.
NODE_LABELS = ("Hostname", "hostname", "node", "kubernetes_node", "node_name", "pod", "instance")
LABEL_NAME = re.compile(r"[a-zA-Z_][a-zA-Z0-9_]*")
NO_SERIES = (
    "Prometheus has no current GPU series for this node. Its scrapes of the exporter fail, or the label"
    " settings do not match."
)

_NAMES = "|".join(sorted({*dcgm_fields.METRICS, *dcgm_fields.RATIO_OR_PERCENT, *dcgm_fields.SECOND_HALVES}))
# Every working GPU has one of these, and the others come in the same scrape.
_DATED = [
    name
    for wanted in (Field.TEMPERATURE_CELSIUS, Field.POWER_WATTS, Field.MEMORY_USED_BYTES)
    for name, metric in dcgm_fields.METRICS.items()
    if metric.field is wanted
]
_MATCHER = re.compile(
    rf"""\s*({LABEL_NAME.pattern})\s*(=~|!~|!=|==?)\s*(?:"((?:[^"\\]|\\.)*)"|'([^']*)'|([^\s,"'{{}}]+))\s*(?:,|$)"""
)


@dataclass(frozen=True)
class Server:
    url: str
    # For all the queries of one call.
    timeout: float
    authorization: str = field(default="", repr=False)
    tenant: str = ""
    ca_pem: str = ""
    # As `matchers` gives them.
    match: str = ""
    node_label: str = ""
    max_age_seconds: int = MAX_AGE_SECONDS


class PrometheusError(Exception):
    """Its message is for the operator, and quotes no credential."""


class _TooLarge(PrometheusError):
    pass


class _Data(msgspec.Struct, Generic[Row]):
    result: list[Row] = []


class _Answer(msgspec.Struct, Generic[Row], rename="camel"):
    status: str
    data: _Data[Row] | None = None
    error: str = ""
    warnings: list[str] | None = None
    is_partial: bool = False


# By server: the label that last found nodes, and how many nodes' series fit in one reply.
_last_label: dict[Server, str] = {}
_at_once: dict[Server, int] = {}


def matchers(text: str) -> str:
    """`cluster=prod, env!="test"` as PromQL. Raises ValueError for anything but label matchers."""
    text, found, at = text.strip().removeprefix("{").removesuffix("}").strip(), [], 0
    while at < len(text):
        if not (match := _MATCHER.match(text, at)) or match[1] == "__name__":
            raise ValueError(text[at:])
        value = json.loads(f'"{match[3]}"') if match[3] is not None else match[4] or match[5] or ""
        found.append(f"{match[1]}{match[2].replace('==', '=')}{_quoted(value)}")
        at = match.end()
    return ",".join(found)


def negated(text: str) -> str:
    """For what `matchers` gave: matchers that leave out any series which one of those fits."""
    opposites = {"=": "!=", "!=": "=", "=~": "!~", "!~": "=~"}
    return ",".join(f'{each[1]}{opposites[each[2]]}"{each[3]}"' for each in _MATCHER.finditer(text))


def authorization(secret: str) -> str:
    """The header's value, from itself, a bare token or `USER:PASSWORD`."""
    secret = re.sub(r"(?i)^authorization:\s*", "", secret.strip())
    if not secret or re.match(r"[A-Za-z-]+ \S", secret):
        return secret
    return f"Basic {base64.b64encode(secret.encode()).decode()}" if ":" in secret else f"Bearer {secret}"


def count_gpus(server: Server) -> int:
    """How many GPUs it has current series of."""
    selector = _selector(f'__name__=~"{"|".join(_DATED)}"', server.match)
    if server.node_label:
        selector = f'{selector[:-1]},{server.node_label}!=""}}'
    result = _query(server, f"count(count by (UUID, uuid) ({selector}))", time.monotonic() + server.timeout)
    count = result[0].value[1] if result else ""
    return int(count) if count.isdecimal() else 0


def read_nodes(server: Server, nodes: Mapping[str, Sequence[str]]) -> dict[str, bytes | Unusable]:
    """Each node's exposition text, or why there is none. `nodes` has each node's other names.

    It takes one query, unless the label that names the node is yet to be found or the reply is too large.
    """
    deadline = time.monotonic() + server.timeout
    labels = sorted(NODE_LABELS, key=lambda label: label != _last_label.get(server))
    found: dict[str, bytes | Unusable] = {}
    most = 0
    try:
        for label in [server.node_label] if server.node_label else labels:
            before = len(found)
            _read(server, label, {n: names for n, names in nodes.items() if n not in found}, found, deadline)
            if len(found) - before > most:
                most, _last_label[server] = len(found) - before, label
        lack = Unusable(NO_SERIES)
    except PrometheusError as error:
        lack = Unusable(str(error))
    return {node: found.get(node, lack) for node in nodes}


def _read(
    server: Server,
    label: str,
    nodes: Mapping[str, Sequence[str]],
    found: dict[str, bytes | Unusable],
    deadline: float,
) -> None:
    waiting = list(nodes)
    while waiting:
        part = waiting[: _at_once.get(server, len(waiting))]
        names = {name: node for node in part for name in (*nodes[node], node) if name}
        try:
            result = _query(server, _readings(server, label, list(names)), deadline)
            found |= bodies(result, label, names, server.max_age_seconds)
        except _TooLarge as error:
            if len(part) > 1:
                _at_once[server] = len(part) // 2
                continue
            # One node's flood of series is no reason to ask for the others one by one.
            _at_once.pop(server, None)
            found[part[0]] = Unusable(str(error))
        except (msgspec.DecodeError, ValueError):
            raise PrometheusError("Prometheus's reply holds series that cannot be read.") from None
        waiting = waiting[len(part) :]


def _readings(server: Server, label: str, names: list[str]) -> str:
    """An instant query gives samples up to five minutes old, and dates them all now. So it asks for ages."""
    # Only what is special to RE2: escaping more would keep Prometheus from seeing a plain list.
    listed = "|".join(re.sub(r"([.\[\]\\+*?(){}|^$])", r"\\\1", name) for name in names)
    these = (f"{label}=~{_quoted(listed)}", server.match)
    stamps = " or ".join(f"timestamp({name}{_selector(*these)})" for name in _DATED)
    values = _selector(f'__name__=~"{_NAMES}"', *these)
    return f'{values} or label_replace(time() - ({stamps}), "{AGE}", "yes", "", "")'


def _selector(*parts: str) -> str:
    return f"{{{','.join(filter(None, parts))}}}"


def _quoted(value: str) -> str:
    return json.dumps(value, ensure_ascii=False)


def _query(server: Server, query: str, deadline: float) -> list[Series]:
    return ask(server, "query", {"query": query}, deadline, Series)


def ask(server: Server, path: str, fields: Mapping[str, str], deadline: float, shape: type[Row]) -> list[Row]:
    loop = asyncio.new_event_loop()
    try:
        status, body = loop.run_until_complete(
            _post(server, path, fields, max(deadline - time.monotonic(), 0.001))
        )
    except TimeoutError:
        raise PrometheusError(f"Prometheus did not answer within {server.timeout:g} s.") from None
    except (aiohttp.ClientError, OSError, ValueError) as error:
        raise PrometheusError(_explain(error)) from None
    finally:
        # Unlike asyncio.run, this does not wait for a name lookup that outlived its deadline.
        loop.close()
    return _result(server, status, body, _Answer[shape])  # type: ignore[valid-type]


async def _post(
    server: Server, path: str, fields: Mapping[str, str], seconds: float
) -> tuple[int, bytearray]:
    headers = {"Authorization": server.authorization, "X-Scope-OrgID": server.tenant}
    async with (
        asyncio.timeout(seconds),
        aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(), trust_env=False) as session,
        session.post(
            f"{server.url}/api/v1/{path}",
            data={**fields, "timeout": f"{seconds:.3f}"},
            headers={name: value for name, value in headers.items() if value},
            allow_redirects=False,
            ssl=_trusting(server.ca_pem) if server.ca_pem else True,
        ) as reply,
    ):
        body = bytearray()
        async for chunk in reply.content.iter_any():
            body += chunk
            if len(body) > MAX_REPLY_MEGABYTES * 2**20:
                raise _TooLarge(f"Prometheus's reply is larger than {MAX_REPLY_MEGABYTES} MB.")
        return reply.status, body


def _result(server: Server, status: int, body: bytearray, shape: Any) -> list[Any]:
    try:
        answer = msgspec.json.decode(body, type=shape)
    except (msgspec.DecodeError, RecursionError, UnicodeError):
        answer = None
    if answer and answer.status == "error" and status not in (401, 403):
        is_limit = "too many samples" in answer.error or "maximum number of" in answer.error
        raise (_TooLarge if is_limit else PrometheusError)(
            f"Prometheus refused the query: {_excerpt(server, answer.error)}"
        )
    if status != 200:
        raise PrometheusError(f"Prometheus answered HTTP {status}. {_advice(status)}")
    if answer is None or answer.data is None:
        raise PrometheusError("The reply is not from Prometheus's query API. Check the address.")
    # A missing series would pass for a lost GPU, and its return for a new Xid. So none of it is used.
    gaps = [warning for warning in answer.warnings or () if not warning.startswith("PromQL ")]
    if gaps or answer.is_partial:
        why = f": {_excerpt(server, gaps[0])}" if gaps else "."
        raise PrometheusError(f"Prometheus's reply may be incomplete, so it is not used{why}")
    return answer.data.result


def _excerpt(server: Server, text: str) -> str:
    secret = server.authorization.rpartition(" ")[2]
    return " ".join(mask((text.replace(secret, "…") if secret else text)[:2000]).split())[:300]


@lru_cache(maxsize=32)
def _trusting(ca_pem: str) -> ssl.SSLContext:
    return ssl.create_default_context(cadata=ca_pem)


def _advice(status: int) -> str:
    if status in (401, 403):
        return "Check the credentials and the tenant."
    if status == 429:
        return "It limits how often it may be asked."
    if 300 <= status < 400:
        return "Redirects are not followed, so use the final address."
    return "It may be starting, or overloaded." if status >= 500 else "Check the address and its path."


def _explain(error: Exception) -> str:
    match error:
        case aiohttp.ClientConnectorCertificateError():
            reason = getattr(error.certificate_error, "verify_message", "verification failed")
            return f"Prometheus's TLS certificate was not accepted: {reason.rstrip('.')}."
        case aiohttp.ClientSSLError():
            return "The TLS handshake with Prometheus failed. It may serve plain HTTP."
        case aiohttp.ClientConnectorDNSError():
            return "Prometheus's host name could not be resolved."
        case aiohttp.ClientConnectorError():
            reason = os.strerror(error.errno).lower() if error.errno else "the connection failed"
            return f"Could not connect to Prometheus: {reason}."
        case ValueError():
            return "Prometheus's address or credentials cannot be used in an HTTP request."
    return "Prometheus's reply was cut off, or is not HTTP."
