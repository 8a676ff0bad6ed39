"""`gpufleet diagnose` on the dumps of real jobs, and on what only NCCL would write."""

import io
import json
import pickle
import tarfile

import pytest

from gpufleet.analysis.training import hangs
from gpufleet.cli.printout import Printout
from gpufleet.domain.ranks import Sort, Whereabouts
from gpufleet.parsers import flight_recorder, plain_pickle
from gpufleet.triage import dossier, verdict
from tests.training.jobs import RECORDINGS

PICKLES, JSONS, STACKS = "trace_rank_?", "trace_rank_?.json", "stack_*"


def files(scenario, *patterns):
    return {
        path.name: path.read_bytes()
        for each in patterns
        for path in sorted((RECORDINGS / scenario).glob(each))
    }


def diagnosed(given):
    return verdict.conclude(dossier.read((name, io.BytesIO(data)) for name, data in given.items()))


@pytest.mark.parametrize("form", [PICKLES, JSONS])
@pytest.mark.parametrize(
    ("scenario", "cause", "says"),
    [
        ("late", "rank_arrived_late", "3 of 4 ranks wait in all_reduce #6, which rank 2 never entered"),
        ("mismatched", "recorded_calls_differ", "At call #6, rank 1 called broadcast"),
        ("stopped", "rank_record_missing", "there is no record of it from rank 3"),
        ("stalled", "collective_stalled", "All 4 ranks entered all_reduce #6 alike"),
        ("healthy", "no_fault", ""),
    ],
)
def test_each_sort_of_hang_is_told_apart(scenario, cause, says, form):
    diagnosis = diagnosed(files(scenario, form))

    assert (diagnosis.cause, diagnosis.isolate, diagnosis.not_understood) == (cause, False, [])
    assert says in diagnosis.summary


def test_each_sort_has_its_own_next_check():
    checks = {
        diagnosed(files(each, JSONS)).next_checks[0] for each in ("late", "mismatched", "stopped", "stalled")
    }

    assert len(checks) == 4


def test_a_stack_shows_that_the_late_rank_is_reading_data():
    both, alone = diagnosed(files("late", PICKLES, STACKS)), diagnosed(files("late", STACKS))

    assert [(each.cause, each.confidence) for each in (both, alone)] == [
        ("rank_busy_elsewhere", "likely"),
        ("rank_busy_elsewhere", "possible"),
    ]
    assert "Rank 2 is in read_shard (record.py:" in both.summary
    assert diagnosed(files("mismatched", STACKS)).cause == "recorded_calls_differ"


def test_stacks_pasted_with_a_kernel_log_lose_neither():
    paste = "".join(
        f"=== {name[6:12]} ===\n{data.decode()}\n" for name, data in files("late", "stack_*.txt").items()
    )
    xid = "[ 91.0] NVRM: Xid (PCI:0000:18:00): 79, pid=1, name=python, GPU has fallen off the bus.\n"

    assert "rank 2" in diagnosed({"paste": paste.encode("utf-16")}).title
    assert diagnosed({"paste": (paste + xid).encode()}).cause == "gpu_off_bus"


def test_the_node_is_named_from_the_folders_of_an_archive():
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as archive:
        for rank, path in enumerate(sorted((RECORDINGS / "late").glob(PICKLES))):
            archive.add(path, f"gpu-node-{rank // 2}/nccl_trace_{rank}")

    assert "rank 2 on gpu-node-1" in diagnosed({"dumps.tgz": packed.getvalue()}).title


@pytest.mark.parametrize(("lacking", "empty"), [(2, False), (2, True), (3, True)])
def test_a_rank_with_no_stack_is_missing_and_no_link_is_blamed(lacking, empty):
    given = {name: data for name, data in files("stalled", STACKS).items() if f"_{lacking}" not in name}

    diagnosis = diagnosed(given | ({f"stack_rank_{lacking}.txt": b""} if empty else {}))

    assert diagnosis.cause == "rank_record_missing"
    assert f"no record from rank {lacking}" in diagnosis.summary


def test_a_folder_is_a_node_only_if_it_is_named_like_one():
    def title(*folders):
        dumps = enumerate(files("late", PICKLES).items())
        return diagnosed({f"{folders[rank // 2]}/{name}": data for rank, (name, data) in dumps}).title

    assert "rank 2 did not" in title("batch1", "batch2")
    assert "rank 2 on ip-10-0-3-7 did not" in title("ip-10-0-3-6", "ip-10-0-3-7")


@pytest.mark.parametrize("form", [PICKLES, STACKS])
def test_two_runs_in_two_folders_are_not_merged(form):
    runs = {f"{run}/{name}": data for run in ("late", "stalled") for name, data in files(run, form).items()}

    diagnosis = diagnosed(runs)

    assert (diagnosis.domain, "hangs" in diagnosis.title) == ("undetermined", False)
    assert "one run's dumps at a time" in diagnosis.not_understood[0].reason


def test_a_dump_is_listed_without_a_count_of_lines():
    read = dossier.read((name, io.BytesIO(data)) for name, data in files("healthy", PICKLES).items())

    printed = Printout(200).of(verdict.conclude(read), read.files)

    assert ("trace_rank_0  flight recorder" in printed, "read 4 files" in printed) == (True, True)


class Trap:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return self.path.touch, ()


@pytest.mark.parametrize("protocol", [2, 4, 5])
def test_a_pickle_that_holds_more_than_data_is_refused_unexecuted(tmp_path, protocol):
    data = pickle.dumps({"version": "2.10", "entries": [Trap(tmp_path / "ran")]}, protocol)

    diagnosis = diagnosed({"trace_0": data})

    assert "refused unexecuted" in diagnosis.not_understood[0].reason
    assert (diagnosis.domain, (tmp_path / "ran").exists()) == ("undetermined", False)
    pickle.loads(data)
    assert (tmp_path / "ran").exists()


def test_plain_data_is_read_as_python_reads_it():
    shared = [1, -300, 2**40, 1.5, None, True, "é" * 300]
    value = {"a": shared, "b": [shared, {}], 3: [[], ["x"]]}

    assert [plain_pickle.load(pickle.dumps(value, protocol)) for protocol in (2, 5)] == [value] * 2


@pytest.mark.parametrize(
    ("name", "spoil", "reason"),
    [
        ("trace_0", lambda data: data[:200], "cut off or damaged"),
        ("trace", lambda data: data, "tells its rank"),
        ("trace_0", lambda data: pickle.dumps([1, 2]), "not a dump of PyTorch's"),
        ("trace_0", lambda data: pickle.dumps({"entries": [{"state": 1}]}), "not as PyTorch's"),
    ],
)
def test_a_bad_dump_names_its_trouble(name, spoil, reason):
    [unread] = diagnosed({name: spoil(files("late", PICKLES)["trace_rank_0"])}).not_understood

    assert (unread.source, reason in unread.reason) == (name, True)


def compared(groups, *ranks):
    """Each rank's calls, as `group operation number state [size]`. A pair's has `>` or `<` in it."""

    def entry(text):
        group, operation, number, state, *size = text.split()
        operation = operation.replace(">", " 0->").replace("<", " 0<-")
        return {
            **{"process_group": [group, "default_pg" if group == "0" else ""], "state": state},
            **{"profiling_name": f"nccl:{operation}", "is_p2p": " " in operation, "input_dtypes": ["Float"]},
            **{"collective_seq_id": int(number), "p2p_seq_id": int(number), "input_sizes": [size or [8]]},
        }

    config = {name: {"ranks": json.dumps(members)} for name, members in groups.items()}
    traces = (
        flight_recorder.read({"pg_config": config, "entries": list(map(entry, calls))}) for calls in ranks
    )
    found = hangs.compare({rank: Whereabouts(trace) for rank, trace in enumerate(traces)})
    return found.sort, found.ranks


WAITS, DONE = "0 all_reduce 2 started", "0 all_reduce 1 completed"


def test_a_rank_that_waits_in_another_group_is_not_the_late_one():
    groups = {"0": [0, 1, 2, 3], "tp": [2, 3]}

    assert compared(groups, [WAITS], [WAITS], [DONE, "tp all_gather 1 started"], [DONE]) == (Sort.LATE, [3])
    assert compared(
        groups | {"0": [0, 1, 2]},
        [WAITS],
        [WAITS],
        [DONE, "tp all_gather 1 started"],
        ["x barrier 1 completed"],
    ) == (Sort.LATE, [3])


def test_ranks_that_wait_for_each_other_in_a_circle_are_a_mismatch():
    one, other = "a all_reduce 1 started", "b all_reduce 1 started"

    assert compared({"a": [0, 1], "b": [0, 1]}, [one, other], [other, one])[0] is Sort.MISMATCH


def test_sizes_must_match_only_where_the_call_needs_it():
    everyone = {"0": [0, 1, 2]}

    assert compared(everyone, [f"{WAITS} 9"], [WAITS], [WAITS]) == (Sort.MISMATCH, [0])
    assert compared(everyone, *([f"0 all_to_all 1 started {size}"] for size in (1, 2, 3))) == (
        Sort.STALLED,
        [],
    )


def test_a_stall_names_the_rank_whose_gpu_never_began_or_never_finished():
    everyone, through = {"0": [0, 1, 2]}, ["0 all_reduce 2 completed", "0 all_reduce 3 started"]

    assert compared(everyone, [WAITS], ["0 all_reduce 2 scheduled"], [WAITS]) == (Sort.STALLED, [1])
    assert compared(everyone, through, through, [WAITS]) == (Sort.STALLED, [2])


def test_a_pipeline_is_followed_to_the_stage_that_stopped():
    assert compared({"0": [0, 1, 2]}, ["0 recv<1 1 started"], ["0 recv<2 1 started"], [DONE]) == (
        Sort.LATE,
        [2],
    )
    assert compared({"0": [0, 1]}, ["0 recv<1 1 started"], ["0 send>0 1 started"]) == (Sort.STALLED, [0, 1])
