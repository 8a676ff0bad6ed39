import os
import pty
import select
import subprocess
import sys

import pytest
from click.testing import CliRunner

from apps.accounts import selectors
from apps.accounts.models import Team, User
from gpufleet.cli import people
from tests.access.conftest import PASSWORD, audited

pytestmark = pytest.mark.django_db


def run(line, stdin=None):
    group, *arguments = line.split()
    return CliRunner().invoke(getattr(people, group), arguments, input=stdin)


def test_a_user_added_with_no_terminal_has_only_tokens(client):
    assert "cannot sign in" in run("user add robot --role manager --role approver").stdout
    assert not User.objects.get().has_usable_password()
    (secret,) = run("token add robot").stdout.splitlines()
    headers = {"Authorization": f"Bearer {secret}"}
    assert client.get("/api/v1/me/", headers=headers).json()["roles"] == ["approver", "manager"]

    listed = run("token list robot").stdout
    assert secret[:10] in listed
    assert secret not in listed
    run(f"token revoke {listed.splitlines()[1].split()[0]}")
    assert client.get("/api/v1/me/", headers=headers).status_code == 401


def test_at_a_terminal_the_password_is_asked_for(tmp_path):
    ours, theirs = pty.openpty()
    script = "from gpufleet.cli.people import user; user()"
    command = [sys.executable, "-c", script, "add", "first", "--role", "admin"]
    env = {**os.environ, "DJANGO_SETTINGS_MODULE": "gpufleet.settings", "GPUFLEET_DATA_DIR": str(tmp_path)}
    pipes = {"stdin": theirs, "stdout": subprocess.PIPE, "stderr": theirs}
    with subprocess.Popen(command, env=env, start_new_session=True, **pipes) as process:
        try:
            for prompt in (b"Password:", b"confirmation:"):
                seen = b""
                while prompt not in seen:
                    assert select.select([ours], [], [], 120)[0], seen
                    seen += os.read(ours, 1024)
                os.write(ours, f"{PASSWORD}\n".encode())
            assert process.communicate(timeout=60)[0] == b"Added first as admin.\n"
        finally:
            process.kill()
            os.close(ours)
            os.close(theirs)


def test_users_are_changed_and_each_change_is_audited():
    run("user add one --role viewer --password-stdin", f"{PASSWORD}\n")
    assert User.objects.get().check_password(PASSWORD)
    run("user disable one")
    assert "disabled" in run("user list").stdout
    run("user set one --enable --role responder --password-stdin", " spaces count too \n")
    user = User.objects.get()
    assert user.is_responder
    assert user.check_password(" spaces count too ")
    kinds = [event.kind.removeprefix("user.") for event in audited("user")]
    assert kinds == ["added", "disabled", "password_set", "roles_changed", "enabled"]


@pytest.mark.parametrize(
    ("line", "stdin", "status", "message"),
    [
        ("user add ROOT --role viewer", None, 2, "already a user"),
        ("user add a/b --role viewer", None, 2, "letters, digits"),
        ("user add new --role king", None, 2, "king"),
        ("user add new --role viewer --password-stdin", "", 2, "too short"),
        ("user add new --role viewer --password-stdin", "password123", 2, "too common"),
        ("user set root", None, 2, "Give --role"),
        ("user set root --role viewer --password-stdin", PASSWORD, 1, "last admin"),
        ("user disable root", None, 1, "last admin"),
        ("token add nobody", None, 2, "no user named"),
        ("token revoke 99999999999999999999999", None, 2, "no token"),
        ("team add new --member nobody", None, 2, "no user named"),
        ("team add new --namespace Not_Valid", None, 2, "cannot be the name"),
        ("team add new --member root --namespace ml", None, 1, "belongs to the team owners"),
        ("team set owners --remove-pool ml", None, 2, "does not own"),
        ("team remove nobody", None, 2, "no team named"),
    ],
)
def test_a_refused_command_says_why_and_changes_nothing(line, stdin, status, message):
    def state():
        return run("user list").stdout, run("team list").stdout, audited("")

    run("user add root --role admin")
    run("team add owners --namespace ml")
    before = state()
    result = run(line, stdin)
    assert (result.exit_code, message in result.stderr) == (status, True), result.output
    assert state() == before


def test_a_team_is_made_changed_and_removed():
    run("user add one --role viewer")
    run("team add research --member one --namespace ml --pool prod/h100")
    assert "namespace ml, node pool prod/h100" in run("team list").stdout
    run("team set research --remove-member one --remove-namespace ml --namespace dev/ml")
    owners = selectors.owners()
    assert [owners.of_namespace(cluster, "ml") for cluster in ("dev", "prod")] == [Team.objects.get(), None]
    run("team remove research")
    assert selectors.owners().of_pool("prod", "h100") is None
    kinds = " ".join(event.kind.removeprefix("team.") for event in audited("team"))
    assert kinds == "added member_added claimed claimed member_removed released claimed removed"
