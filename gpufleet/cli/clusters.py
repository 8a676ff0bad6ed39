"""`gpufleet cluster`."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from gpufleet.cli.support import BadInput, with_database

if TYPE_CHECKING:
    from gpufleet.connectors.kubernetes import AccessReport

MAX_SECRET_FILE_BYTES = 1024 * 1024


def _contents(context: click.Context, option: click.Parameter, path: str | None) -> str | None:
    if not path:
        return path
    try:
        with Path(path).expanduser().open("rb") as file:
            data = file.read(MAX_SECRET_FILE_BYTES + 1)
        if len(data) > MAX_SECRET_FILE_BYTES:
            raise click.BadParameter(f"{path} is over 1 MB.")
        return data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig").strip()
    except (OSError, UnicodeError) as error:
        raise click.BadParameter(
            f"cannot read {path}: {getattr(error, 'strerror', 'it is not text')}."
        ) from None


_OPTIONS = [
    click.option(
        "--kubeconfig", type=click.Path(path_type=Path), metavar="FILE", help="Copied and stored encrypted."
    ),
    click.option("--context", metavar="NAME", help="Default: the file's current context."),
    click.option(
        "--in-cluster", is_flag=True, help="Use the service account of the pod that gpufleet runs in."
    ),
    click.option("--allow-actions/--read-only", default=None, help="Default: read-only."),
    click.option(
        "--max-unavailable", metavar="N|N%", help="GPU nodes that may be out of service. Default: 10%."
    ),
    click.option("--exporter-selector", metavar="KEY=VALUE,...", help="Default: the standard labels."),
    click.option(
        "--exporter-namespace", metavar="NAME", help="Trust exporter pods only here. Default: anywhere."
    ),
    click.option(
        "--exporter-port",
        type=click.IntRange(0, 65535),
        metavar="PORT",
        help="Default (0): the port named metrics, else 9400.",
    ),
    click.option(
        "--exporter-route",
        type=click.Choice(["auto", "direct", "proxy"]),
        help="Default: pod IP, else the API server's proxy.",
    ),
    click.option(
        "--exporter-url",
        "exporter_urls",
        multiple=True,
        metavar="[NODE=]URL",
        help="Scrape this instead of a pod. May repeat, or hold {node} or {address}.",
    ),
    click.option("--exporter-tls/--no-exporter-tls", default=None, help="Scrape pods over HTTPS."),
    click.option("--exporter-verify-tls/--no-exporter-verify-tls", default=None, help="Default: verify."),
    click.option(
        "--exporter-ca", metavar="FILE", callback=_contents, help="The authority that signed its certificate."
    ),
    click.option("--exporter-server-name", metavar="NAME", help="The name on its certificate."),
    click.option(
        "--exporter-auth-file",
        "exporter_authorization",
        metavar="FILE",
        callback=_contents,
        help="Holds the Authorization value, such as 'Bearer TOKEN'.",
    ),
    click.option("--prometheus-url", metavar="URL", help="Read telemetry from here, and scrape nothing."),
    click.option(
        "--prometheus-auth-file",
        "prometheus_authorization",
        metavar="FILE",
        callback=_contents,
        help="Holds a token, USER:PASSWORD, or a whole Authorization value.",
    ),
    click.option(
        "--prometheus-slos-only/--prometheus-telemetry", default=None, help="Whether to go on scraping."
    ),
    click.option("--prometheus-tenant", metavar="NAME", help="Sent as X-Scope-OrgID."),
    click.option(
        "--prometheus-ca",
        metavar="FILE",
        callback=_contents,
        help="The authority that signed its certificate.",
    ),
    click.option(
        "--prometheus-match", metavar="LABEL=VALUE,...", help="Picks this cluster's series among others."
    ),
    click.option(
        "--prometheus-node-label", metavar="LABEL", help="The label that names the node. Default: found."
    ),
    click.option(
        "--prometheus-max-age",
        "prometheus_max_age_seconds",
        type=click.IntRange(0),
        metavar="SECONDS",
        help="The oldest sample to use. Default (0): 75.",
    ),
]


def _with_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


@click.group()
def cluster() -> None:
    """Connect clusters, and check on them."""


@cluster.command()
@click.argument("name")
@_with_options
@with_database
def add(name: str, kubeconfig: Path | None, context: str | None, in_cluster: bool, **options: Any) -> None:
    """Check the connection and permissions, then start watching."""
    from apps.collection.services import clusters

    credentials = _credentials(kubeconfig, context, in_cluster)
    with _explaining_access():
        _print_access(clusters.add(name, credentials, _given(options), actor=None))
    _print_prometheus(name)
    for twin in clusters.twins(name):
        click.echo(f"Warning: {twin} has the same API server. Each GPU shows in only one of them.", err=True)
    mode = "with actions allowed" if options["allow_actions"] else "read-only"
    click.echo(f"Added {name}, {mode}. `gpufleet serve` watches it.")


@cluster.command("set")
@click.argument("name")
@_with_options
@with_database
def set_(name: str, kubeconfig: Path | None, context: str | None, in_cluster: bool, **options: Any) -> None:
    """Replace a cluster's credentials or settings. An empty value restores the default."""
    from apps.collection.services import clusters

    given = _given(options)
    if kubeconfig or context or in_cluster:
        credentials = _credentials(kubeconfig, context, in_cluster)
        with _explaining_access():
            _print_access(clusters.reconnect(name, credentials, given, actor=None))
    elif given:
        clusters.change(name, given, actor=None)
    else:
        raise BadInput("Give at least one setting to change; see --help.")
    if any(key.startswith("prometheus") for key in given):
        _print_prometheus(name)
    click.echo(f"Changed {name}.")
    if options["allow_actions"]:
        click.echo(f"`gpufleet cluster check {name}` says whether its credentials have the rights to act.")


@cluster.command()
@click.argument("name")
@with_database
def check(name: str) -> None:
    """Check the connection and permissions again."""
    from apps.collection.services import clusters

    with _explaining_access():
        _print_access(clusters.check(name))
    if not _print_prometheus(name):
        raise click.exceptions.Exit(1)


@cluster.command("list")
@with_database
def list_() -> None:
    """Show the watched clusters."""
    from apps.collection.models import Connection
    from apps.inventory.models import Node

    for connection in Connection.objects.select_related("cluster").order_by("cluster__name"):
        watched = connection.cluster
        nodes = Node.objects.with_gpus().filter(cluster=watched).count()
        mode = "actions allowed" if watched.allow_actions else "read-only"
        click.echo(f"{watched}\t{connection.server}\t{mode}\t{nodes} GPU nodes")


@cluster.command()
@click.argument("name")
@with_database
def remove(name: str) -> None:
    """Stop watching and forget the credentials. Incidents and history stay."""
    from apps.collection.services import clusters

    clusters.remove(name, actor=None)
    click.echo(f"Stopped watching {name}.")


@cluster.command()
@click.option("--namespace", default="gpufleet", show_default=True)
@click.option("--name", default="gpufleet", show_default=True)
@click.option("--allow-actions", is_flag=True, help="Add the rights that actions need.")
def rbac(namespace: str, name: str, allow_actions: bool) -> None:
    """Print a service account with the rights that gpufleet uses."""
    from gpufleet import environment, hostjobs
    from gpufleet.connectors.kubernetes import account_manifest

    try:
        jobs_namespace = hostjobs.load(environment.text("ACTIONS_FILE")).namespace if allow_actions else ""
    except hostjobs.ConfigError as error:
        raise BadInput(f"GPUFLEET_ACTIONS_FILE: {error}") from None
    click.echo(account_manifest(namespace, name, jobs_namespace), nl=False)


def _given(options: dict[str, Any]) -> dict[str, Any]:
    from apps.collection.services.options import labels, urls

    given = {name: value for name, value in options.items() if value not in (None, ())}
    readers: dict[str, Callable[[Any], object]] = {"exporter_selector": labels, "exporter_urls": urls}
    return {name: readers[name](value) if name in readers else value for name, value in given.items()}


def _print_prometheus(name: str) -> bool:
    """False if the cluster has one that does not work."""
    from apps.collection.services import clusters, prometheus

    found = prometheus.check(clusters.watched(name))
    if found:
        click.echo(found.message if found.works else f"Warning: {found.message}", err=not found.works)
    return found is None or found.works


def _credentials(kubeconfig: Path | None, context: str | None, in_cluster: bool) -> str | None:
    from gpufleet.connectors.kubernetes import KubeconfigError, read_kubeconfig

    if in_cluster == bool(kubeconfig) or (in_cluster and context):
        raise BadInput("Give either --kubeconfig FILE, with --context if you like, or --in-cluster.")
    try:
        return read_kubeconfig(kubeconfig.expanduser(), context) if kubeconfig else None
    except KubeconfigError as error:
        raise BadInput(str(error)) from None


@contextmanager
def _explaining_access() -> Iterator[None]:
    from apps.collection.services.clusters import LacksAccess

    try:
        yield
    except LacksAccess as error:
        _print_access(error.report)
        raise


def _print_access(report: "AccessReport") -> None:
    click.echo(
        f"Connected to Kubernetes {report.version}" + (f" as {report.identity}." if report.identity else ".")
    )
    for resource in report.absent_apis:
        click.echo(f"The cluster does not serve {resource.name}, so they are left out.")
    if not report.missing:
        click.echo("Every permission that gpufleet uses is granted.")
        return
    for lack in report.missing:
        need = "required" if lack.required else "optional"
        click.echo(f"Missing ({need}): {', '.join(lack.verbs)} on {lack.resource}, for {lack.feature}.")
    click.echo("\nTo grant them, have a cluster admin run:\n")
    click.echo(f"kubectl apply -f - <<'EOF'\n{report.grant_manifest().rstrip()}\nEOF\n")
