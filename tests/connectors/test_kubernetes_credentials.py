"""Reading kubeconfigs, and signing in with what they hold."""

import base64
import json
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
import yaml

from gpufleet.connectors import kubernetes as k8s
from gpufleet.connectors.kubernetes import session
from tests.support.certificates import write_certificate
from tests.support.scripted_server import kubeconfig, scripted_server

SERVER = "https://127.0.0.1:6443"
SECRET = "very-secret-token"
API_VERSION = "client.authentication.k8s.io/v1"
TWO_CONTEXTS = f"""\
current-context: east
contexts:
- {{name: east, context: {{cluster: east, user: east}}}}
- {{name: west, context: {{cluster: west, user: west}}}}
clusters:
- {{name: east, cluster: {{server: "https://127.0.0.1:1/"}}}}
- {{name: west, cluster: {{server: "https://127.0.0.2:2", extensions: null}}}}
users:
- {{name: east, user: {{token: {SECRET}}}}}
- {{name: west, user: {{token: western}}}}
"""
ALIAS_BOMB = "a0: &a0 {x: 1}\n" + "".join(
    f"a{n}: &a{n} {{<<: [*a{n - 1}, *a{n - 1}]}}\n" for n in range(1, 60)
)


@pytest.fixture
def read(tmp_path):
    def read(content, context=None):
        path = tmp_path / "config"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return k8s.read_kubeconfig(path, context)

    return read


def test_only_the_chosen_context_is_kept(read):
    west = read(TWO_CONTEXTS, "west")

    assert k8s.Client(read(TWO_CONTEXTS)).server == "https://127.0.0.1:1"
    assert k8s.Client(west).server == "https://127.0.0.2:2"
    assert "western" in west
    assert SECRET not in west


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_reads_the_same(read, encoding):
    assert read(TWO_CONTEXTS.replace("\n", "\r\n").encode(encoding)) == read(TWO_CONTEXTS)


def test_json_indented_with_tabs_reads_the_same(read):
    assert read(json.dumps(yaml.safe_load(TWO_CONTEXTS), indent="\t")) == read(TWO_CONTEXTS)


def test_the_result_works_from_any_folder(read, tmp_path):
    write_certificate(tmp_path / "ca.crt", tmp_path / "ca.key")
    user = {"tokenFile": "token", "exec": {"apiVersion": API_VERSION, "command": "./bin/login", "env": None}}

    config = json.loads(read(kubeconfig(SERVER, user, certificate_authority="ca.crt")))

    authority = base64.b64encode((tmp_path / "ca.crt").read_bytes()).decode()
    assert config["clusters"][0]["cluster"] == {"server": SERVER, "certificate-authority-data": authority}
    assert config["users"][0]["user"] == {
        "tokenFile": str(tmp_path / "token"),
        "exec": {"apiVersion": API_VERSION, "command": str(tmp_path / "bin/login")},
    }


def test_a_command_on_path_is_left_for_path(read):
    assert '"command": "aws"' in read(
        kubeconfig(SERVER, {"exec": {"apiVersion": API_VERSION, "command": "aws"}})
    )


BAD_FILES = {
    "is empty": " \n",
    "limit is 4 MB": "#" * 5_000_000,
    "not UTF-8": b"\x89PNG\xff",
    "not valid YAML: see line 2": f"users:\n- token: {SECRET}: [",
    r"not valid YAML\.": f"token: !!int {SECRET}",
    "more than 100,000 values": ALIAS_BOMB,
    "nested more than 32": "a: " + "[" * 1_000_000,
    "32 levels deep": "[" * 1_000_000,
    "is nested": "a: &a [*a]",
    "wrong shape: Expected `object`, got `str`": SECRET,
    "wrong shape.*contexts": "contexts: {a: b}",
    "user 'test' has the wrong shape.*token": kubeconfig(SERVER, {"token": [SECRET]}),
    "has no contexts": "kind: Pod",
    "no current context. Choose one of: 'east', 'west'": TWO_CONTEXTS.partition("\n")[2],
    "no context named 'north'. It has: 'east', 'west'": TWO_CONTEXTS.replace(
        "context: east", "context: north"
    ),
    "no cluster named 'north'": TWO_CONTEXTS.replace("cluster: east", "cluster: north"),
    "no user named 'north'": TWO_CONTEXTS.replace("user: east", "user: north"),
    "more than one context": TWO_CONTEXTS.replace("name: west", "name: east"),
    "has no server": kubeconfig(""),
    "must look like": kubeconfig("127.0.0.1:6443"),
    "look like https": kubeconfig(f"https://me:{SECRET}@127.0.0.1"),
    "HOST:PORT": kubeconfig("https://127.0.0.1:port"),
    "Cannot read the certificate authority .*gone.crt": kubeconfig(SERVER, certificate_authority="gone.crt"),
    "not a readable PEM": kubeconfig(SERVER, certificate_authority_data="DATA+OMITTED"),
    "not a matching pair": kubeconfig(SERVER, {"client-key-data": SECRET}),
    "auth-provider": kubeconfig(SERVER, {"auth-provider": {"name": "oidc", "config": {"id-token": SECRET}}}),
}


@pytest.mark.parametrize("message", BAD_FILES)
def test_a_bad_kubeconfig_names_the_cause_and_no_secret(read, message):
    with pytest.raises(k8s.KubeconfigError, match=message) as error:
        read(BAD_FILES[message])

    assert SECRET not in str(error.value)


def test_a_missing_file_is_not_replaced_by_the_default_one(tmp_path, monkeypatch):
    (tmp_path / "default").write_text(TWO_CONTEXTS)
    monkeypatch.setenv("KUBECONFIG", str(tmp_path / "default"))

    with pytest.raises(k8s.KubeconfigError, match="No such file"):
        k8s.read_kubeconfig(tmp_path / "gone", None)
    with pytest.raises(k8s.KubeconfigError, match="Is a directory"):
        k8s.read_kubeconfig(tmp_path, None)


def test_a_token_cannot_add_a_header():
    with pytest.raises(k8s.KubeconfigError, match="line break") as error:
        k8s.Client(kubeconfig(SERVER, {"token": f"{SECRET}\r\nX-Other: 1"})).version()

    assert SECRET not in str(error.value)


@pytest.fixture
def server():
    """Reports the caller's credentials as its version, and refuses those in `revoked`."""

    def answer(call):
        credentials = call.headers["Authorization"]
        call.reply({"gitVersion": credentials}, 401 if credentials in call.server.revoked else 200)

    with scripted_server(answer) as running:
        running.revoked = set()
        yield running


def plugin_client(server, script, timeout=30, **options):
    plugin = {"apiVersion": API_VERSION, "command": sys.executable, "args": ["-c", script], **options}
    return k8s.Client(kubeconfig(server.url, {"exec": plugin}), timeout=timeout)


def counting_plugin(folder, expiry):
    return f"""
import json
with open({str(folder / "runs")!r}, "a") as runs:
    runs.write("x")
    print(json.dumps({{"status": {{"token": f"run-{{runs.tell()}}", "expirationTimestamp": {expiry!r}}}}}))
"""


def test_a_user_name_and_password_are_sent(server):
    assert k8s.Client(kubeconfig(server.url, {"username": "a", "password": "b"})).version() == "Basic YTpi"


def test_a_plugin_runs_once_for_all_threads_and_again_after_a_401(server, tmp_path):
    client = plugin_client(server, counting_plugin(tmp_path, "2999-01-01T00:00:00Z"))
    assert not (tmp_path / "runs").exists()

    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(lambda _: client.version(), range(16))) == {"Bearer run-1"}
        server.revoked.add("Bearer run-1")
        assert set(pool.map(lambda _: client.version(), range(16))) == {"Bearer run-2"}


def test_a_plugin_runs_again_when_its_token_expires(server, tmp_path, monkeypatch):
    monkeypatch.setattr(session, "MIN_PLUGIN_SECONDS", 0)
    client = plugin_client(server, counting_plugin(tmp_path, "2001-01-01T00:00:00Z"))

    assert [client.version(), client.version()] == ["Bearer run-1", "Bearer run-2"]


def test_a_plugin_gets_its_variables_and_the_cluster(server):
    script = """
import json, os
spec = json.loads(os.environ["KUBERNETES_EXEC_INFO"])["spec"]
token = f"{os.environ['TEAM']} {spec['interactive']} {spec['cluster']['server']}"
print(json.dumps({"status": {"token": token}}))
"""
    client = plugin_client(server, script, env=[{"name": "TEAM", "value": "ml"}], provideClusterInfo=True)

    assert client.version() == f"Bearer ml False {server.url}"


def test_a_hanging_plugin_is_stopped(server):
    with pytest.raises(k8s.Unreachable, match=r"sign-in command .* timed out"):
        plugin_client(server, "import time; time.sleep(3600)", timeout=0.3).version()


@pytest.mark.parametrize(
    ("script", "options", "message"),
    [
        (f"import sys; sys.exit('{SECRET}')", {}, "failed with exit status 1"),
        (f"print('{SECRET}')", {}, "did not print an ExecCredential"),
        ("""print('{"status": {}}')""", {}, "neither a token nor a certificate"),
        (SECRET, {"command": "no-such-plugin"}, "'no-such-plugin' cannot be run: No such file"),
    ],
)
def test_a_failing_plugin_is_reported_and_nothing_is_sent_without_it(server, script, options, message):
    with pytest.raises(k8s.KubeconfigError, match=message) as error:
        plugin_client(server, script, **options).version()

    assert SECRET not in str(error.value)
    assert server.paths == []
