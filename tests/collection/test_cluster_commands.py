import pytest
import yaml
from click.testing import CliRunner

from apps.activity.models import Event
from apps.collection.credentials import unseal
from apps.collection.models import Connection
from gpufleet.cli import main
from tests.support.bed import wait
from tests.support.programs import free_ports
from tests.support.scripted_server import kubeconfig

pytestmark = pytest.mark.django_db

PATHS = {"ClusterRole": "clusterroles", "ClusterRoleBinding": "clusterrolebindings"}


def cluster(*arguments):
    return CliRunner().invoke(main, ["cluster", *map(str, arguments)], catch_exceptions=False)


def test_add_checks_stores_encrypted_and_is_read_only_by_default(control_plane):
    result = cluster("add", "prod", "--kubeconfig", control_plane.kubeconfig)
    assert (result.exit_code, "Every permission" in result.output) == (0, True)
    connection = Connection.objects.get()
    assert control_plane.token not in str(list(Connection.objects.values()))
    assert control_plane.token in unseal(connection.sealed_kubeconfig)
    assert (connection.cluster.allow_actions, connection.cluster.sources.count()) == (False, 6)
    assert Event.objects.get(audited=True).kind == "cluster.added"
    assert cluster("list").output == f"prod\t{control_plane.url}\tread-only\t0 GPU nodes\n"
    assert cluster("add", "prod", "--kubeconfig", control_plane.kubeconfig).exit_code == 2


def test_missing_rights_are_named_with_a_grant_that_works(control_plane, tmp_path):
    control_plane.must("POST", "/api/v1/namespaces/default/serviceaccounts", {"metadata": {"name": "bare"}})
    token = control_plane.must("POST", "/api/v1/namespaces/default/serviceaccounts/bare/token", {"spec": {}})
    file = tmp_path / "config"
    file.write_text(control_plane.kubeconfig_for({"token": token["status"]["token"]}))

    refused = cluster("add", "prod", "--kubeconfig", file)
    assert (refused.exit_code, Connection.objects.count()) == (1, 0)
    assert "Missing (required): list, watch on nodes" in refused.output
    assert "Missing (optional): get on pods/log" in refused.output

    for grant in yaml.safe_load_all(refused.output.split("<<'EOF'\n")[1].split("\nEOF\n")[0]):
        control_plane.must("POST", f"/apis/rbac.authorization.k8s.io/v1/{PATHS[grant['kind']]}", grant)
    assert wait(lambda: cluster("add", "prod", "--kubeconfig", file).exit_code == 0, 30)


def test_the_named_context_is_used_and_no_other_kubeconfig_ever(control_plane, tmp_path, monkeypatch):
    config = yaml.safe_load(control_plane.kubeconfig.read_text())
    context, config["current-context"] = config["current-context"], "elsewhere"
    (file := tmp_path / "config").write_text(yaml.safe_dump(config))
    monkeypatch.setenv("KUBECONFIG", str(control_plane.kubeconfig))
    assert cluster("add", "prod").exit_code == cluster("add", "prod", "--kubeconfig", file).exit_code == 2
    assert cluster("add", "prod", "--kubeconfig", file, "--context", context).exit_code == 0


def test_settings_are_stored_changed_and_reset(control_plane, tmp_path):
    (secret := tmp_path / "auth").write_bytes("\ufeffBearer abc\r\n".encode())
    flags = [
        "--allow-actions",
        "--max-unavailable",
        "4",
        "--exporter-selector",
        "a=b, c=d",
        "--exporter-port",
        "9500",
    ]
    urls = ["--exporter-url", "n1=http://127.0.0.1:1/m?x=y", "--exporter-url", "http://{address}:2/metrics"]
    cluster(
        "add", "prod", "--kubeconfig", control_plane.kubeconfig, *flags, *urls, "--exporter-auth-file", secret
    )
    before = Connection.objects.get()
    assert (before.cluster.allow_actions, before.cluster.max_unavailable) == (True, "4")
    assert (before.exporter_selector, unseal(before.sealed_exporter_authorization)) == (
        {"a": "b", "c": "d"},
        "Bearer abc",
    )
    assert before.exporter_urls == {"n1": "http://127.0.0.1:1/m?x=y", "*": "http://{address}:2/metrics"}

    assert (
        cluster("set", "prod", "--read-only", "--exporter-url", "", "--exporter-selector", "").exit_code == 0
    )
    after = Connection.objects.get()
    assert (after.cluster.allow_actions, after.exporter_urls, after.exporter_selector) == (False, {}, {})
    assert after.exporter_port == 9500
    assert "abc" not in str(list(Event.objects.values()))


@pytest.mark.parametrize(
    ("arguments", "status", "said"),
    [
        (["a/b"], 2, "name"),
        (["prod", "--max-unavailable", "120%"], 2, "100%"),
        (["prod", "--exporter-url", "n=ftp://127.0.0.1/"], 2, "URL"),
        (["prod", "--exporter-selector", "app"], 2, "KEY=VALUE"),
        (["prod", "--exporter-ca", __file__], 2, "PEM"),
        (["prod", "--context", "nope"], 2, "nope"),
        (["prod"], 1, "refused"),
    ],
)
def test_bad_input_is_named_and_stores_nothing(tmp_path, arguments, status, said):
    (file := tmp_path / "config").write_text(kubeconfig(f"http://127.0.0.1:{free_ports(1)[0]}"))
    result = cluster("add", *arguments, "--kubeconfig", file)
    assert (result.exit_code, said in result.output, Connection.objects.count()) == (status, True, 0)


def test_remove_forgets_the_credentials_and_keeps_the_history(fleet):
    fleet.add_node("node-a", allocatable=7)
    fleet.add_pod("huge-0", range(16))
    fleet.begin().step(60)
    assert cluster("remove", "lab").exit_code == 0
    assert not Connection.objects.exists()
    assert fleet.cluster.nodes.get().removal == "unwatched"
    assert [(i.domain, i.status) for i in fleet.incidents()] == [
        ("hardware", "open"),
        ("scheduling", "resolved"),
    ]
