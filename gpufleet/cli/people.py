"""The `user`, `token` and `team` commands."""

import sys
from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from typing import TYPE_CHECKING, Any

import click

from gpufleet.cli.support import BadInput, with_database

if TYPE_CHECKING:
    from apps.accounts.models import Team

Names = tuple[str, ...]

# Spelled out because the models cannot be imported before Django starts.
_ROLE = click.Choice(["viewer", "responder", "approver", "manager", "admin"])
_TARGET = "[CLUSTER/]NAME"
_password_stdin = click.option(
    "--password-stdin", is_flag=True, help="Read the password from standard input."
)


def _repeatable(flag: str, metavar: str, text: str) -> Callable[[Any], Any]:
    return click.option(flag, multiple=True, metavar=metavar, help=f"{text} May repeat.")


@click.group()
def user() -> None:
    """Add people and set their roles."""


@user.command("add")
@click.argument("name")
@click.option("--role", "roles", type=_ROLE, multiple=True, required=True, help="May repeat.")
@_password_stdin
@with_database
def user_add(name: str, roles: Names, password_stdin: bool) -> None:
    """Add a user. With no terminal and no --password-stdin, they can only use tokens."""
    from apps.access.services import users

    password = _password(password_stdin) if password_stdin or sys.stdin.isatty() else None
    added = users.add(name, roles, password=password)
    click.echo(f"Added {added} as {', '.join(added.roles)}.")
    if password is None:
        click.echo(f"{added} has no password and cannot sign in. `gpufleet token add {added}` makes a token.")


@user.command("list")
@with_database
def user_list() -> None:
    """List users with their roles and teams."""
    from apps.accounts import selectors

    rows = [
        (person, _joined(person.roles), _joined(person.teams.all()), person.access, _when(person.last_login))
        for person in selectors.people()
    ]
    _table(("NAME", "ROLES", "TEAMS", "ACCESS", "LAST SIGN-IN"), rows, "gpufleet user add NAME --role admin")


@user.command("set")
@click.argument("name")
@click.option("--role", "roles", type=_ROLE, multiple=True, help="Replaces every role. May repeat.")
@click.option("--password", "ask", is_flag=True, help="Ask for a new password.")
@_password_stdin
@click.option("--enable", is_flag=True, help="Let a disabled user back in.")
@with_database
def user_set(name: str, roles: Names, ask: bool, password_stdin: bool, enable: bool) -> None:
    """Change a user's roles or password, or enable them."""
    from django.db import transaction

    from apps.access.services import users

    if not (roles or ask or password_stdin or enable):
        raise BadInput("Give --role, --password, --password-stdin or --enable.")
    person = users.named(name)
    password = _password(password_stdin) if ask or password_stdin else None
    with transaction.atomic():
        if password is not None:
            users.set_password(person, password)
        if roles:
            users.set_roles(person, roles)
        if enable:
            users.enable(person)
    click.echo(f"Updated {person}.")


@user.command("disable")
@click.argument("name")
@with_database
def user_disable(name: str) -> None:
    """Lock a user out and revoke their tokens. Their history stays."""
    from apps.access.services import users

    users.disable(users.named(name))
    click.echo(f"Disabled {name} and revoked their tokens.")


@click.group()
def token() -> None:
    """Issue and revoke API tokens."""


@token.command("add")
@click.argument("username", metavar="[USER]", required=False)
@click.option(
    "--ingest", "cluster", metavar="CLUSTER", help="A token that only sends this cluster's evidence."
)
@click.option("--namespace", help="With --ingest: a token that only reports on this namespace's jobs.")
@click.option("--name", default="command line", show_default=True, help="What the token is for.")
@with_database
def token_add(username: str | None, cluster: str | None, namespace: str | None, name: str) -> None:
    """Print a new token with USER's roles, or one for agents and log shippers. It cannot be shown again."""
    from apps.access.services import tokens, users
    from apps.inventory.models import Cluster

    if (username is None) == (cluster is None):
        raise BadInput("Give either a USER or --ingest CLUSTER.")
    if namespace is not None and cluster is None:
        raise BadInput("--namespace goes with --ingest CLUSTER.")
    if username is not None:
        click.echo(tokens.issue(users.named(username), name))
    elif cluster and cluster.isprintable() and (found := Cluster.objects.filter(name=cluster).first()):
        click.echo(tokens.issue_ingest(found, name, namespace=namespace))
    else:
        raise BadInput(f"There is no cluster named {cluster!r}. `gpufleet cluster list` shows them.")


@token.command("list")
@click.argument("username", metavar="[USER]", required=False)
@with_database
def token_list(username: str | None) -> None:
    """List the tokens that work, for everyone or for USER."""
    from apps.access.models import Token
    from apps.access.services import users

    found = Token.objects.filter(revoked_at=None).select_related("user", "cluster")
    if username:
        found = found.filter(user=users.named(username))
    rows = [(t.pk, t.holder, t.name, t.prefix, _when(t.created_at), _when(t.last_used_at)) for t in found]
    _table(("ID", "USER", "NAME", "STARTS WITH", "CREATED", "LAST USED"), rows, "gpufleet token add USER")


@token.command("revoke")
@click.argument("pk", metavar="ID", type=int)
@with_database
def token_revoke(pk: int) -> None:
    """Stop a token from working, at once."""
    from apps.access.models import Token
    from apps.access.services import tokens

    found = Token.objects.filter(pk=pk).first()
    if found is None:
        raise BadInput(f"There is no token {pk}. `gpufleet token list` shows their ids.")
    tokens.revoke(found)
    click.echo(f"Revoked the token {found} of {found.holder}.")


@click.group()
def team() -> None:
    """Say which teams own which namespaces and node pools."""


_member = _repeatable("--member", "USER", "Add a member.")
_namespace = _repeatable("--namespace", _TARGET, "Own a namespace, in one cluster or all.")
_pool = _repeatable("--pool", _TARGET, "Own a node pool, in one cluster or all.")


@team.command("add")
@click.argument("name")
@_member
@_namespace
@_pool
@with_database
def team_add(name: str, **changes: Names) -> None:
    """Add a team."""
    from django.db import transaction

    from apps.access.services import teams

    with transaction.atomic():
        _change_team(teams.add(name), changes)
    click.echo(f"Added the team {name}.")


@team.command("set")
@click.argument("name")
@_member
@_namespace
@_pool
@_repeatable("--remove-member", "USER", "Remove a member.")
@_repeatable("--remove-namespace", _TARGET, "Give up a namespace.")
@_repeatable("--remove-pool", _TARGET, "Give up a node pool.")
@with_database
def team_set(name: str, **changes: Names) -> None:
    """Change a team's members or what it owns. Either every change is made or none."""
    from django.db import transaction

    from apps.access.services import teams

    if not any(changes.values()):
        raise BadInput("Give something to change. `gpufleet team set --help` lists the options.")
    with transaction.atomic():
        _change_team(teams.named(name), changes)
    click.echo(f"Updated the team {name}.")


@team.command("list")
@with_database
def team_list() -> None:
    """List teams with their members and what they own."""
    from apps.accounts import selectors

    rows = [(each, _joined(each.members.all()), _joined(each.ownerships.all())) for each in selectors.teams()]
    _table(("NAME", "MEMBERS", "OWNS"), rows, "gpufleet team add NAME")


@team.command("remove")
@click.argument("name")
@with_database
def team_remove(name: str) -> None:
    """Remove a team. Its members stay, and what it owned has no owner."""
    from apps.access.services import teams

    teams.remove(teams.named(name))
    click.echo(f"Removed the team {name}.")


def _change_team(changed: "Team", changes: dict[str, Names]) -> None:
    from apps.access.services import teams, users
    from apps.accounts.models import Ownership

    for name in changes.get("remove_member", ()):
        teams.remove_member(changed, users.named(name))
    for name in changes["member"]:
        teams.add_member(changed, users.named(name))
    for kind in Ownership.Kind:
        for option, change in ((f"remove_{kind.value}", teams.release), (kind.value, teams.claim)):
            for target in changes.get(option, ()):
                cluster, _, name = target.rpartition("/")
                change(changed, kind, name, cluster=cluster)


def _password(from_stdin: bool) -> str:
    if not from_stdin:
        return click.prompt("Password", hide_input=True, confirmation_prompt=True, err=True)
    try:
        return sys.stdin.readline().rstrip("\r\n")
    except UnicodeDecodeError:
        raise BadInput("The password on standard input is not text.") from None


def _joined(items: Iterable[object]) -> str:
    return ", ".join(map(str, items)) or "-"


def _when(moment: datetime | None) -> str:
    return f"{moment:%Y-%m-%d %H:%M} UTC" if moment else "never"


def _table(header: Sequence[str], rows: Sequence[Sequence[object]], how_to_add: str) -> None:
    if not rows:
        click.echo(f"None yet. `{how_to_add}` makes one.")
        return
    lines = [[str(cell) for cell in row] for row in (header, *rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        click.echo("  ".join(map(str.ljust, line, widths)).rstrip())
