import json
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gpufleet.domain.kernel import GpuIdentity, KernelEvent, KernelLog
from gpufleet.parsers.kernel import MAX_TEXT_CHARACTERS, parse_kernel_log

LOST = "NVRM: Xid (PCI:0000:9a:00): 79, GPU has fallen off the bus."
SWITCH = "nvidia-nvswitch2: SXid (PCI:0000:07:00.0): "
PROBE = [
    "NVRM: The NVIDIA GPU 0000:b3:00.0",
    "NVRM: (PCI ID: 10de:2330) installed in this system has",
    "NVRM: fallen off the bus and is not responding to commands.",
]
UUID = "GPU-6cad4a26-8d11-6ece-1738-f7d93d9c1724"
POD = "0b1c2d3e-1111-4222-8333-444455556666"
POD_CGROUP = f"/kubepods.slice/kubepods-burstable.slice/kubepods-burstable-pod{POD.replace('-', '_')}.slice"
KILLED = "Killed process 4242 (python3) total-vm:900kB, anon-rss:800kB"
INSTANT = datetime(2026, 3, 6, 21, 34, 31, tzinfo=UTC)
LOCAL = INSTANT.replace(tzinfo=None)
NO_YEAR = LOCAL.replace(year=2000)


def events(*lines):
    return parse_kernel_log("\n".join(lines)).events


def journal(message, **options):
    entry = {
        "__REALTIME_TIMESTAMP": str(int(INSTANT.timestamp() * 1e6)),
        "__MONOTONIC_TIMESTAMP": "12600000",
        "_SOURCE_MONOTONIC_TIMESTAMP": "12500000",
        "MESSAGE": message,
    }
    return json.dumps(entry, **options)


@pytest.mark.parametrize(
    ("message", "code", "pci", "details"),
    [
        ("(0000:01:00): 13, 0001 00000000", 13, "0000:01:00", {}),
        ("(0001:00): 8, Channel 00000001", 8, "", {}),
        ("(PCI:...): 43, Ch 00000008", 43, "", {}),
        ("(PCI:0008:01:00): 31, pid=812, Ch 00000003", 31, "0008:01:00", {"pid": 812}),
        ("(PCI:0000:9A:00): 79, pid='<unknown>', name=<unknown>, GPU has fallen", 79, "0000:9a:00", {}),
        (
            "(PCI:0000:9a:00 GPU-I:09 GPU-CI:01): 94, pid=7, name=pt main, Contained",
            94,
            "0000:9a:00",
            {"mig_instance": 9, "pid": 7, "process": "pt main"},
        ),
        (
            "(PCI:0000:9a:00): 45, Ch 00000001 caused by previous Xid 149",
            45,
            "0000:9a:00",
            {"caused_by": 149},
        ),
        (
            "(PCI:0000:9a:00): 154, GPU recovery action changed from 0x1 (GPU Reset Required) to 0x0 (None)",
            154,
            "0000:9a:00",
            {"recovery_action": 0},
        ),
        (
            "(PCI:0019:01:00): 149, NETIR_LINK_EVT  Fatal   XC0 i0 Link -1 (0x000fe406 0x00000000)",
            149,
            "0019:01:00",
            {"severity": "fatal", "link": -1},
        ),
        (
            "(PCI:0019:01:00): 145, pid=5, name=Fatal, RLW_RXPIPE Nonfatal XC0 i0 Link 08 (0x0 0x8)",
            145,
            "0019:01:00",
            {"pid": 5, "process": "Fatal", "severity": "non_fatal", "link": 8},
        ),
    ],
)
def test_reads_the_xid_of_every_driver_generation(message, code, pci, details):
    line = f"NVRM: Xid {message}"
    assert events(line) == (KernelEvent("xid", line, 1, code, pci, details=details),)


@pytest.mark.parametrize(
    ("prefix", "uptime", "logged_at", "local_time"),
    [
        ("[   12.500000] ", 12.5, None, None),
        ("<4>[   12.500000][ T812] ", 12.5, None, None),
        ("[   12.500000 <    0.000012>] ", 12.5, None, None),
        ("[  +0.000012] ", None, None, None),
        ("4,5821,12500000,-;", 12.5, None, None),
        ("[Fri Mar  6 21:34:31 2026] ", None, None, LOCAL),
        ("[Fr Mär  6 21:34:31 2026] ", None, None, LOCAL),
        ("[ven. mars  6 21:34:31 2026] ", None, None, LOCAL),
        ("[mar juil.  6 21:34:31 2026] ", None, None, LOCAL.replace(month=7)),
        ("[Пт мар  6 21:34:31 2026] ", None, None, LOCAL),
        ("[金  3月  6 21:34:31 2026] ", None, None, LOCAL),
        ("[?? ???  6 21:34:31 2026] ", None, None, None),
        ("kern  :warn  : 2026-03-06T22:34:31,000000+01:00 ", None, INSTANT, None),
        ("Mar  6 21:34:31 node-1 kernel: [   12.500000] ", 12.5, None, NO_YEAR),
        ("/var/log/syslog:Mar 06 21:34:31 node-1 kernel: ", None, None, NO_YEAR),
        ("2026-03-06T16:34:31-0500 node-1 kernel: ", None, INSTANT, None),
        ("Fri 2026-03-06 21:34:31 UTC node-1 kernel: ", None, INSTANT, None),
        ("Fri 2026-03-06 21:34:31 CET node-1 kernel: ", None, None, LOCAL),
        (f"{INSTANT.timestamp():.6f} node-1 kernel: ", None, INSTANT, None),
        ("[   12.500000] node-1 kernel: ", 12.5, None, None),
        ("127.0.0.9: kern: warning: [2026-03-06T21:34:31.000000001Z]: ", None, INSTANT, None),
        ("2026-13-45T99:34:31Z ", None, None, None),
        (f"[{'9' * 400}.0] ", None, None, None),
    ],
)
def test_reads_the_time_behind_every_prefix(prefix, uptime, logged_at, local_time):
    line = prefix + LOST
    assert events(line) == (KernelEvent("xid", line, 1, 79, "0000:9a:00", uptime, logged_at, local_time),)


@pytest.mark.parametrize("entry", [journal(LOST), journal(LOST, indent=2), journal(list(LOST.encode()))])
def test_a_journal_entry_gives_its_message_and_dates_the_boot(entry):
    log = parse_kernel_log(f"{journal('eth0: link up')}\n{entry}\n")
    assert log.events == (KernelEvent("xid", LOST, 2, 79, "0000:9a:00", 12.5, INSTANT),)
    assert log.booted_at == INSTANT - timedelta(seconds=12.5)


def test_a_journal_entry_that_was_cut_off_still_gives_its_xid():
    assert [event.code for event in events(journal(LOST)[:-5], journal(LOST))] == [79, 79]


def test_lines_without_a_fault_date_the_log():
    filler = "[20.000000] eth0: link up\n" * 5000
    log = parse_kernel_log(f"[10.0] {LOST}\n{filler}2026-03-06T21:34:31Z node-1 kernel: [60.0] eth0: up\n")
    assert (log.lines, log.latest_uptime_seconds) == (5002, 60)
    assert log.booted_at == INSTANT - timedelta(seconds=60)


def test_a_date_inside_a_message_dates_nothing():
    log = parse_kernel_log(
        "[1.0] rtc: clock set to 2026-03-06T21:34:31Z\nNVRM: built Fri Mar  6 21:34:31 2026"
    )
    assert (log.booted_at, log.latest_local_time) == (None, None)


def test_syslog_keeps_its_order_across_new_year():
    log = parse_kernel_log(f"Dec 31 23:59:59 n kernel: {LOST}\nJan  1 00:00:01 n kernel: eth0: up")
    assert log.latest_local_time - log.events[0].local_time == timedelta(seconds=2)


def test_terminal_and_editor_debris_changes_nothing():
    messy = f"\ufeff\x1b[32m[1.0] \x1b[0m\x1b[31m{LOST}\x1b[m\x1b[K\r\n\0\0\0[2.0] {LOST}\r\n"
    assert parse_kernel_log(messy) == parse_kernel_log(f"[1.0] {LOST}\n[2.0] {LOST}\n")


def test_sxid_follow_ups_are_not_counted_again():
    report = [
        f"{SWITCH}20034, Fatal, Link 30 LTSSM Fault Up",
        f"{SWITCH}20034, Severity 1 Engine instance 30 Sub-engine instance 00",
        f"{SWITCH}20034, Data {{0x10000000, 0x10000000}}",
    ]
    found = events(*report, *report)
    assert [(event.kind, event.code, event.pci, event.line) for event in found] == [
        ("sxid", 20034, "0000:07:00", 1),
        ("sxid", 20034, "0000:07:00", 4),
    ]
    assert found[0].details == {"severity": "fatal", "link": 30}
    assert [event.code for event in events(*report[1:])] == [20034]


@pytest.mark.parametrize(
    "text",
    [
        "NVRM: GPU 0000:b3:00.0: GPU has fallen off the bus.",
        "NVRM: GPU at 0000:b3:00.0 has fallen off the bus.",
        "\n".join(PROBE),
        "\\x0a".join(PROBE),
        journal("\n".join(PROBE)),
    ],
)
def test_a_gpu_can_be_lost_without_an_xid(text):
    [event] = events(text)
    assert (event.kind, event.pci, event.line) == ("off_bus", "0000:b3:00", 1)
    assert "fallen off the bus" in event.text


def test_the_line_after_xid_79_is_the_same_loss():
    lost = "NVRM: GPU 0000:{}:00.0: GPU has fallen off the bus."
    found = events(LOST, lost.format("9a"), lost.format("b3"))
    assert [(event.kind, event.pci) for event in found] == [("xid", "0000:9a:00"), ("off_bus", "0000:b3:00")]


@pytest.mark.parametrize(
    "text",
    [
        f"{PROBE[0]} (PCI ID: 10de:2330)\nNVRM: installed in this system is not supported by this driver",
        "I think this is Xid 79, or that the GPU has fallen off the bus.",
        "XidCriticalError: Xid=79 on Device=GPU-1; marking device as unhealthy.",
        "r8169 0000:02:00.0 eth0: RTL8168h, XID 541, IRQ 32",
        "watchdog: Killed process 12 (backup) after its deadline",
        f"NVRM: Xid (PCI:0000:9a:00): {'7' * 5000}, absurd",
    ],
)
def test_lookalikes_are_no_events(text):
    assert events(text) == ()


def test_identity_lines_tie_addresses_to_uuids_and_serials():
    log = parse_kernel_log(
        f"NVRM: GPU at PCI:0000:9a:00: {UUID}\n"
        "NVRM: GPU Board Serial Number: 1650000000003\n"
        "NVRM: GPU Board Serial Number: 1650000000009\n"
        "NVRM: GPU 0000:b3:00.0: GPU serial number is 1650000000004.\n"
    )
    assert log.identities == (
        GpuIdentity("0000:9a:00", UUID, "1650000000003"),
        GpuIdentity("0000:b3:00", "", "1650000000004"),
    )


@pytest.mark.parametrize(
    ("constraint", "wording", "scope"),
    [
        (f"MEMCG,nodemask=(null),oom_memcg={POD_CGROUP}", "Memory cgroup out of memory", "cgroup"),
        ("MEMCG,nodemask=(null),oom_memcg=/kubepods.slice", "Memory cgroup out of memory", "host"),
        ("NONE,nodemask=(null),global_oom", "Out of memory", "host"),
    ],
)
def test_an_oom_kill_is_one_event_that_names_the_pod(constraint, wording, scope):
    [event] = events(
        "python3 invoked oom-killer: gfp_mask=0xcc0(GFP_KERNEL), order=0",
        f"oom-kill:constraint=CONSTRAINT_{constraint},task_memcg={POD_CGROUP}/a.scope,task=python3,pid=4242,uid=0",
        f"{wording}: {KILLED}",
        f"Tasks in {POD_CGROUP}/a.scope are going to be killed due to memory.oom.group set",
        f"{wording}: {KILLED.replace('4242', '4243')}",
    )
    assert event.kind == "oom_kill"
    assert event.details == {"pid": 4242, "process": "python3", "pod_uid": POD, "scope": scope}


def test_an_older_kernels_oom_kill_is_one_event():
    [event] = events(
        f"Task in /kubepods/pod{POD}/abc killed as a result of limit of /kubepods/pod{POD}",
        *["[ 4242]  0  4242  2925  679  65536  0  -998 python3"] * 40,
        "Memory cgroup out of memory: Kill process 4200 (bash) score 0 or sacrifice child",
        KILLED,
    )
    assert event.details == {"pid": 4242, "process": "python3", "pod_uid": POD, "scope": "cgroup"}


def test_separate_oom_kills_stay_separate():
    found = events(f"Out of memory: {KILLED}", f"Memory cgroup out of memory: {KILLED}")
    assert [event.details["scope"] for event in found] == ["host", "cgroup"]


def test_xids_inside_one_huge_line_are_found_and_their_text_is_capped():
    padding = "x" * 1_000_000
    found = events(f"{padding} [1.0] {LOST} [2.0] {LOST} {padding}")
    assert [(event.code, event.uptime_seconds) for event in found] == [(79, 1), (79, 2)]
    assert len(found[1].text) == MAX_TEXT_CHARACTERS


def test_an_empty_log_has_no_lines():
    assert parse_kernel_log("") == KernelLog((), (), 0)


FRAGMENTS = [
    LOST,
    SWITCH,
    *PROBE,
    KILLED,
    journal(LOST),
    "\n",
    "\0",
    "\ud800",
    "[1.0] ",
    "Feb 29 23:59:60 ",
    "{",
]


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=8), max_size=12).map("".join))
def test_any_text_gives_events_that_can_be_stored(text):
    log = parse_kernel_log(text)
    for event in log.events:
        assert 1 <= event.line <= log.lines
        assert b"\0" not in event.text.encode()
