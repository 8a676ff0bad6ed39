"""The client never blocks or crashes the job, whatever becomes of gpufleet."""

import inspect
import json
import subprocess
import sys
import threading

import msgspec
import pytest

from gpufleet import client
from gpufleet.client import Reporter
from gpufleet.domain.progress import Report
from tests.support.bed import wait
from tests.support.programs import free_ports
from tests.support.scripted_server import scripted_server


@pytest.fixture
def heard():
    """Answers with each of `statuses` in turn, and then with 202."""

    class Heard(list):
        statuses = []

    reports = Heard()

    def answer(call):
        assert (call.path, call.headers["Authorization"]) == ("/api/v1/ingest/progress/", "Bearer secret")
        reports.append(msgspec.json.decode(call.body, type=Report))
        call.reply({"next_seconds": 3600}, reports.statuses.pop(0) if reports.statuses else 202)

    with scripted_server(answer) as server:
        reports.url = server.url
        yield reports


def spans_of(reports):
    """The latest word on each. A span that has been sent is not sent again with the last report."""
    return list({(span.kind, span.step): span for each in reports for span in each.spans}.values())


def test_it_reports_a_whole_run_in_what_the_api_takes(heard, monkeypatch):
    monkeypatch.setenv("POD_NAME", "train-0")
    report = Reporter(heard.url, "secret", world_size=2)
    report.restoring()
    report.restored(10)
    for step in range(11, 21):
        with report.phase("input"):
            pass
        report.step(step, compute=0.25)
    with report.checkpoint(20, durable=False):
        pass
    report.durable(20)
    report.result("loss", 20, value=float("nan"), dtype=float)
    report.finished()

    last = heard[-1]
    assert (last.pod, last.world_size, last.restore.step, last.finished) == ("train-0", 2, 10, True)
    assert {step.step: step.compute for each in heard for step in each.steps} == dict.fromkeys(
        range(11, 21), 0.25
    )
    assert [(s.step, s.seconds is not None, s.durable_age is not None) for s in spans_of(heard)] == [
        (20, True, True)
    ]
    assert last.results[0].value == "nan"


def test_while_gpufleet_is_away_it_keeps_little_and_the_same_steps_as_other_ranks(heard):
    heard.statuses = [503]
    report = Reporter(heard.url, "secret")
    assert wait(lambda: heard, 30)
    for step in range(1, 100_002):
        report.step(step)
    report.close()

    steps = [step.step for step in heard[-1].steps]
    assert (steps[0], steps[-1], len(steps) <= client.MOST_STEPS + 2) == (1, 100_001, True)
    assert {step % 2048 for step in steps[1:-1]} == {0}


def test_a_server_that_never_answers_holds_up_no_step(monkeypatch):
    monkeypatch.setattr(client, "EXIT_SECONDS", 0.05)
    arrived, released = threading.Event(), threading.Event()

    def hang(call):
        arrived.set()
        released.wait(60)

    with scripted_server(hang) as server:
        report = Reporter(server.url, "secret")
        assert arrived.wait(30)
        for step in range(100):
            with report.checkpoint(step):
                report.step(step)
        report.finished()
        is_still_waiting = report._thread.is_alive()
        released.set()

    assert is_still_waiting


@pytest.mark.parametrize("url", ["", "http://[", "http://127.0.0.1:{port}"])
def test_bad_settings_and_bad_arguments_only_warn(url, caplog):
    report = Reporter(url.format(port=free_ports(1)[0]), "secret")
    report.step("x")
    report.step(-1)
    report.step(1, compute=object())
    report.restored(None)
    report.result("loss", 1, value="x")
    with report.checkpoint(None), report.pause(), report.phase(3):
        pass
    with pytest.raises(ZeroDivisionError), report.checkpoint(2), report.phase("compute"):
        report.step(1 // 0)
    report.finished()

    assert "step was ignored" in caplog.text
    assert "secret" not in caplog.text


def test_a_save_that_fails_is_not_durable_and_a_rollback_begins_a_new_run(heard):
    report = Reporter(heard.url, "secret")
    assert wait(lambda: heard, 30)
    report.step(5)
    with pytest.raises(OSError, match="full"), report.checkpoint(5):
        raise OSError("full")
    report._send(False)
    report.durable(5)
    report.restored(2)
    report.step(3)
    report.close()

    assert [span.durable_age for each in heard for span in each.spans] == [None]
    assert (heard[-1].run != heard[0].run, [step.step for step in heard[-1].steps]) == (True, [3])


def test_the_one_file_runs_with_nothing_installed_and_sends_at_exit(heard, tmp_path):
    (tmp_path / "gpufleet_client.py").write_text(inspect.getsource(client))
    script = f"from gpufleet_client import Reporter; Reporter({json.dumps(heard.url)}, 'secret').step(7)"

    subprocess.run([sys.executable, "-S", "-c", script], cwd=tmp_path, check=True, timeout=60)

    assert heard[-1].steps[-1].step == 7


def test_nested_phases_a_second_pause_and_mpis_ranks(heard, monkeypatch):
    monkeypatch.setenv("OMPI_COMM_WORLD_RANK", "3")
    monkeypatch.setenv("OMPI_COMM_WORLD_SIZE", "4")
    report = Reporter(heard.url, "secret")
    with report.phase("compute"), report.phase("communication"):
        threading.Event().wait(0.2)
    report.step(1)
    with report.pause():
        pass
    with report.pause():
        report.close()

    [step], last = heard[-1].steps, heard[-1]
    [pause] = spans_of(heard)
    assert (last.rank, last.world_size, pause.seconds) == (3, 4, None)
    assert step.compute < step.communication
