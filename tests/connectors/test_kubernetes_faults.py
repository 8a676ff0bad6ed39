"""The connector against servers that are slow, broken or not Kubernetes at all."""

import base64
import gzip
import socket
import threading
from contextlib import ExitStack, closing

import pytest

from gpufleet.connectors import kubernetes as k8s
from tests.support.programs import free_ports
from tests.support.scripted_server import kubeconfig, scripted_server

TOKEN = "very-secret-token"
VERSION = {"gitVersion": "v1.34.3"}
MEGABYTE = b"x" * 2**20


@pytest.fixture
def connect():
    with ExitStack() as stack:

        def connect(answer, timeout=15):
            server = stack.enter_context(scripted_server(answer))
            client = k8s.Client(kubeconfig(server.url, {"token": TOKEN}), timeout=timeout)
            return stack.enter_context(closing(client)), server

        yield connect


def status(code, message=""):
    return {"kind": "Status", "code": code, "message": message}


def pod(number, **rest):
    return {"metadata": {"uid": f"uid-{number}", "resourceVersion": str(number)}, **rest}


def pod_list(*items, **metadata):
    return {"kind": "PodList", "metadata": {"resourceVersion": "9", **metadata}, "items": items}


def added(number, **rest):
    return {"type": "ADDED", "object": pod(number, **rest)}


def uids(batches):
    return [change.item.metadata.uid for batch in batches for change in batch.changes]


def scrape(client, path="/metrics", **options):
    return client.proxy_get("gpu", "exporter", 9400, path, **{"timeout": 15, "limit_bytes": 1000, **options})


def drip_headers(call):
    call.wfile.write(b"HTTP/1.1 200 OK\r\nX-Slow: ")
    for piece in call.drip(b"x"):
        call.wfile.write(piece)


STALLS = {
    "silent": lambda call: call.hang(),
    "silent after headers": lambda call: (call.stream([], finish=False), call.hang()),
    "drips headers": drip_headers,
    "drips body": lambda call: call.stream(call.drip(b" ")),
}
CALLS = {
    "list": lambda client: list(client.list(k8s.PODS)),
    "log": lambda client: client.pod_log("default", "job", "main", previous=False),
    "proxy": lambda client: scrape(client, timeout=0.2),
    "watch": lambda client: list(client.watch(k8s.PODS, "1", seconds=1)),
}


@pytest.mark.parametrize("stall", STALLS)
@pytest.mark.parametrize("call", CALLS)
def test_a_stalling_server_times_out(connect, stall, call):
    client, _ = connect(STALLS[stall], timeout=0.2)

    with pytest.raises(k8s.Unreachable, match="timed out"):
        CALLS[call](client)


def test_a_refused_connection_says_so():
    with pytest.raises(k8s.Unreachable, match="was refused") as error:
        k8s.Client(kubeconfig(f"https://127.0.0.1:{free_ports(1)[0]}")).version()

    assert error.value.status is None


def test_a_failed_name_lookup_says_so(connect, monkeypatch):
    client, _ = connect(lambda call: call.reply(VERSION))

    def no_address(*_):
        raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")

    monkeypatch.setattr(socket, "getaddrinfo", no_address)
    with pytest.raises(k8s.Unreachable, match="DNS has no address"):
        client.version()


def test_a_port_that_does_not_speak_tls_says_so():
    with socket.create_server(("127.0.0.1", 0)) as listener:

        def answer_in_plain_text():
            with listener.accept()[0] as peer:
                peer.recv(65536)
                peer.sendall(b"HTTP/1.1 400 Bad Request\r\n\r\n")

        threading.Thread(target=answer_in_plain_text).start()
        with pytest.raises(k8s.Unreachable, match="TLS connection"):
            k8s.Client(kubeconfig(f"https://127.0.0.1:{listener.getsockname()[1]}")).version()


def test_a_log_cut_short_is_not_taken_for_the_whole(connect):
    def cut(call):
        call.reply(b"the start", headers={"Content-Length": 1000})
        call.close_connection = True

    with pytest.raises(k8s.Unreachable, match="without a complete"):
        CALLS["log"](connect(cut)[0])


@pytest.mark.parametrize(
    ("code", "kind", "requests"),
    [
        (302, k8s.BadReply, 1),
        (400, k8s.BadReply, 1),
        (401, k8s.Unauthorized, 2),
        (403, k8s.Forbidden, 1),
        (404, k8s.NotFound, 1),
        (410, k8s.Expired, 1),
        (429, k8s.Throttled, 1),
        (503, k8s.BadReply, 1),
    ],
)
def test_a_failing_status_is_named_and_only_401_is_tried_again(connect, code, kind, requests):
    body = status(code, f"no\n\x1bthanks, {TOKEN}")
    client, server = connect(lambda call: call.reply(body, code, {"Retry-After": "1", "Location": "/other"}))

    with pytest.raises(kind) as error:
        client.version()

    assert error.value.status == code
    assert str(error.value).endswith(f"(HTTP {code}): no thanks, [hidden].")
    assert server.paths == ["/version"] * requests


@pytest.mark.parametrize(("header", "seconds"), [("7", 7), ("soon", 5), ("-1", 1), ("99999", 300)])
def test_throttling_says_how_long_to_wait(connect, header, seconds):
    client, _ = connect(lambda call: call.reply(b"", 429, {"Retry-After": header}))

    with pytest.raises(k8s.Throttled) as error:
        client.version()

    assert error.value.retry_after_seconds == seconds


@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"<html>Sign in</html>",
        b"\xff\xfe",
        pytest.param(b'{"x":' + b"[" * 100_000, id="deep"),
        {},
        [],
        status(200),
        {**pod_list(), "kind": "NodeList"},
        {"kind": "PodList", "metadata": {"resourceVersion": "9"}},
        pod_list(resourceVersion=""),
        pod_list({"metadata": {}}),
        pod_list(**{"continue": "again"}),
    ],
)
def test_what_is_not_a_list_of_pods_is_never_taken_for_one(connect, body):
    with pytest.raises(k8s.BadReply):
        CALLS["list"](connect(lambda call: call.reply(body))[0])


def test_a_failing_page_raises_after_the_pages_before_it(connect):
    first = pod_list(pod(1), **{"continue": "a+b/c="})
    client, _ = connect(
        lambda call: call.reply(first, 500 if call.query.get("continue") == "a+b/c=" else 200)
    )
    pages = client.list(k8s.PODS)

    assert len(next(pages).items) == 1
    with pytest.raises(k8s.BadReply, match="HTTP 500"):
        next(pages)


def test_an_unreadable_object_blocks_neither_a_list_nor_a_watch(connect, caplog):
    def answer(call):
        if "watch" in call.query:
            call.stream([added(1), added(2, spec=7)])
        else:
            call.reply(pod_list(pod(1), pod(2, spec=7)))

    client, _ = connect(answer)
    (page,) = client.list(k8s.PODS)
    batches = list(client.watch(k8s.PODS, "0", seconds=30))

    assert ([item.metadata.uid for item in page.items], page.unreadable) == (["uid-1"], ["uid-2"])
    assert (uids(batches), batches[-1].unreadable, batches[-1].version) == (["uid-1"], ["uid-2"], "2")
    assert "uid-2" in caplog.text


def test_a_backlog_comes_in_order_in_bounded_batches(connect):
    client, _ = connect(lambda call: call.stream(added(number) for number in range(1, 1201)))

    batches = list(client.watch(k8s.PODS, "0", seconds=30))

    assert uids(batches) == [f"uid-{number}" for number in range(1, 1201)]
    assert max(len(batch.changes) for batch in batches) <= 500
    assert all(batch.version == batch.changes[-1].item.metadata.resource_version for batch in batches)


def test_a_change_is_yielded_while_the_watch_is_open_and_leaving_hangs_up(connect):
    hung_up = threading.Event()

    def answer(call):
        call.stream([added(1)], finish=False)
        call.rfile.read()
        hung_up.set()

    batches = connect(answer)[0].watch(k8s.PODS, "0", seconds=600)

    assert uids([next(batches)]) == ["uid-1"]
    batches.close()
    assert hung_up.wait(30)


def test_a_watch_that_is_never_quiet_still_ends(connect):
    client, _ = connect(lambda call: call.stream(call.drip(added(1))))

    assert set(uids(client.watch(k8s.PODS, "0", seconds=1))) == {"uid-1"}


def test_a_bookmark_moves_the_version_without_a_change(connect):
    pieces = [b'{"type": "BOOKMARK", "object": {"meta', b'data": {"resourceVersion": "77"}}}']
    client, _ = connect(lambda call: call.stream(pieces))

    assert list(client.watch(k8s.PODS, "1", seconds=30)) == [k8s.Batch([], "77")]


@pytest.mark.parametrize(
    ("ending", "kind"),
    [
        ([{"type": "ERROR", "object": status(410, "too old resource version")}], k8s.Expired),
        ([{"type": "ERROR", "object": status(504, "Timeout: Too large resource version: 9")}], k8s.Expired),
        ([{"type": "ERROR", "object": status(500)}], k8s.BadReply),
        ([{"type": "ADDED", "object": {"metadata": {}}}], k8s.BadReply),
        ([b"<html>\n"], k8s.BadReply),
        ([MEGABYTE] * 17, k8s.BadReply),
        ([b'{"type": "ADD'], k8s.Unreachable),
    ],
)
def test_changes_before_an_error_are_yielded_first(connect, ending, kind):
    client, _ = connect(lambda call: call.stream([added(1), added(2), *ending], finish=False))
    batches = []

    with pytest.raises(kind):
        batches.extend(client.watch(k8s.PODS, "0", seconds=30))

    assert (uids(batches), batches[-1].version) == (["uid-1", "uid-2"], "2")


@pytest.mark.parametrize(("scheme", "target"), [("http", "exporter:9400"), ("https", "https:exporter:9400")])
def test_a_pod_is_read_through_the_proxy(connect, scheme, target):
    client, server = connect(
        lambda call: call.reply(gzip.compress(b"up 1\n"), headers={"Content-Encoding": "gzip"})
    )

    assert scrape(client, scheme=scheme) == b"up 1\n"
    assert server.paths == [f"/api/v1/namespaces/gpu/pods/{target}/proxy/metrics"]


@pytest.mark.parametrize(
    ("encoding", "body"),
    [("identity", MEGABYTE), ("gzip", gzip.compress(b"x" * 50_000))],
    ids=["plain", "gzip"],
)
def test_an_oversized_reply_is_refused(connect, encoding, body):
    client, _ = connect(lambda call: call.reply(body, headers={"Content-Encoding": encoding}))

    with pytest.raises(k8s.BadReply, match="too big: the limit is 1,000 bytes"):
        scrape(client)


def test_a_pods_own_refusal_is_not_blamed_on_the_clusters_credentials(connect):
    client, server = connect(lambda call: call.reply(b"Unauthorized", 401))

    with pytest.raises(k8s.Unauthorized, match=r"^The pod "):
        scrape(client)

    assert len(server.paths) == 1


def test_a_proxy_path_cannot_leave_the_pod(connect):
    client, server = connect(lambda call: call.reply(b""))

    with pytest.raises(k8s.KubernetesError, match="must not contain"):
        scrape(client, "/../../../secrets")

    assert server.paths == []


def test_a_log_is_not_cut_in_the_middle_of_a_character(connect):
    client, _ = connect(lambda call: call.reply("███ done".encode()))

    assert client.pod_log("default", "job", "main", previous=False, limit_bytes=10) == "█ done"


def test_the_kubelets_apology_is_not_taken_for_a_log(connect):
    client, _ = connect(lambda call: call.reply(b"unable to retrieve container logs for containerd://0a1b"))

    with pytest.raises(k8s.NotFound, match="no longer has"):
        CALLS["log"](client)


@pytest.mark.parametrize("answer", [lambda call: call.reply(VERSION), lambda call: call.stream([VERSION])])
def test_one_connection_serves_many_requests(connect, answer):
    client, server = connect(answer)

    assert [client.version() for _ in range(5)] == ["v1.34.3"] * 5
    assert len(server.peers) == 1


def test_the_kubeconfigs_proxy_is_used_and_its_password_is_not_shown():
    logins = []

    def refuse(call):
        logins.append(call.headers["Proxy-Authorization"])
        call.reply(b"", 407)

    with scripted_server(refuse) as proxy:
        config = kubeconfig("https://127.0.0.2:6443", proxy_url=proxy.url.replace("//", "//me:hunter2@"))
        with pytest.raises(k8s.Unreachable, match="the proxy for") as error:
            k8s.Client(config).version()

    assert proxy.paths == ["127.0.0.2:6443"]
    assert logins == [f"Basic {base64.b64encode(b'me:hunter2').decode()}"]
    assert "hunter2" not in str(error.value)


def test_the_environments_proxy_is_not_used_for_loopback(connect, monkeypatch):
    monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{free_ports(1)[0]}")
    monkeypatch.setenv("no_proxy", "")

    assert connect(lambda call: call.reply(VERSION))[0].version() == "v1.34.3"
