import gzip
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gpufleet.domain.telemetry import Field, Holder, Scrape
from gpufleet.parsers.exporter import (
    HEALTH_FIELDS,
    MAX_GPUS,
    NotMetrics,
    missing_health_fields,
    parse_metrics,
)

MEBI = 1024 * 1024


def sample(name):
    return (Path(__file__).parent / "samples" / f"exporter-{name}.prom").read_bytes()


def series(name, value, **labels):
    labels = {"gpu": "0", "UUID": "GPU-a"} | labels
    text = ",".join(f'{key}="{label}"' for key, label in labels.items())
    return f"{name if name.startswith('DCGM_') else f'DCGM_FI_DEV_{name}'}{{{text}}} {value}\n"


def scrape(*lines):
    return parse_metrics("".join(lines).encode())


def gpu(*lines):
    [reading] = scrape(*lines).gpus
    return reading


def test_reads_the_new_names_and_labels():
    found = parse_metrics(sample("4.9.0-h100x8"))
    second = found.gpus[1]
    assert [reading.index for reading in found.gpus] == list(range(8))
    assert found.driver == "580.126.20"
    assert (second.uuid, second.pci) == ("GPU-24ede6a4-6b4c-b242-4a23-d5962217bead", "0000:2a:00")
    assert (second.model, second.values[Field.POWER_WATTS]) == ("NVIDIA H100 80GB HBM3", 672.747)
    assert (second.holders, found.gpus[7].holders) == ((Holder("research", "pretrain-worker-0"),), ())
    assert [reading.values.get(Field.LAST_XID) for reading in found.gpus] == [None] * 6 + [31, None]


def test_reads_the_old_names_and_labels():
    found = parse_metrics(sample("3.1.8-3.1.5-a100x4"))
    first = found.gpus[0]
    assert (found.driver, first.pci, found.gpus[2].holders) == ("525.105.17", "", ())
    assert (first.values[Field.SM_CLOCK_HERTZ], first.values[Field.MEMORY_FREE_BYTES]) == (
        1.41e9,
        13272 * MEBI,
    )
    assert [reading.values[Field.LAST_XID] for reading in found.gpus] == [0, 43, 0, 0]


def test_a_mig_gpu_is_one_reading_with_its_instances_memory_summed():
    split, _, whole = parse_metrics(sample("4.5.3-4.8.2-mig")).gpus
    assert (split.mig_profiles, whole.mig_profiles) == (("3g.40gb", "2g.20gb", "1g.10gb", "1g.10gb"), ())
    assert split.values[Field.SM_CLOCK_HERTZ] == 1.98e9
    assert split.values[Field.MEMORY_FREE_BYTES] == (5107 + 3359 + 9984 + 1655) * MEBI
    assert split.holders == tuple(Holder("serving", f"embed-0-{number}", number) for number in (1, 5, 14))


def test_mig_instances_count_once_and_by_their_size():
    big, small = {"GPU_I_ID": 1, "GPU_I_PROFILE": "3g.40gb"}, {"GPU_I_ID": 9, "GPU_I_PROFILE": "1g.10gb"}
    reading = gpu(
        series("BOARD_POWER_WATTS", 300),
        series("FB_USED_BYTES", 10, **big, GPU_CI_ID=0),
        series("FB_USED_BYTES", 10, **big, GPU_CI_ID=1),
        series("FB_USED_BYTES", 5, **small),
        series("DCGM_FI_PROF_GR_ENGINE_UTIL_RATIO", 1, **big),
        series("DCGM_FI_PROF_GR_ENGINE_UTIL_RATIO", 0, **small),
    )
    assert reading.values == {
        Field.POWER_WATTS: 300,
        Field.MEMORY_USED_BYTES: 15,
        Field.ENGINE_ACTIVE_RATIO: 0.75,
    }


@pytest.mark.parametrize(
    ("old", "old_value", "new", "field", "value"),
    [
        ("MEM_CLOCK", 2619, "MEMORY_CLOCK_HERTZ", Field.MEMORY_CLOCK_HERTZ, 2.619e9),
        ("TOTAL_ENERGY_CONSUMPTION", 1500, "GPU_ENERGY_JOULES_TOTAL", Field.ENERGY_JOULES, 1.5),
        ("GPU_UTIL", 57, "GPU_UTIL_RATIO", Field.UTILIZATION_RATIO, 0.57),
        ("FB_USED", 2, "FB_USED_BYTES", Field.MEMORY_USED_BYTES, 2 * MEBI),
        (
            "NVLINK_BANDWIDTH_TOTAL",
            3,
            "NVLINK_THROUGHPUT_BYTES_PER_SECOND",
            Field.NVLINK_BYTES_PER_SECOND,
            3e6,
        ),
        (
            "THERMAL_VIOLATION",
            "2.5e+09",
            "GPU_THERMAL_THROTTLE_SECONDS_TOTAL",
            Field.THERMAL_THROTTLE_SECONDS,
            2.5,
        ),
        ("THRESHOLD_SRM", 1, "SRAM_EXCEEDED", Field.SRAM_THRESHOLD_EXCEEDED, 1),
        ("NVLINK_ERROR_DL_CRC", 4, "NVLINK_CRC_ERROR_TOTAL", Field.NVLINK_CRC_ERRORS, 4),
    ],
)
def test_either_name_or_both_give_the_same_value(old, old_value, new, field, value):
    old, new = series(old, old_value), series(new, value)
    assert gpu(old).values == gpu(new).values == gpu(old, new).values == {field: value}


@pytest.mark.parametrize(
    ("given", "beside", "ratio"),
    [
        (87, "", 0.87),
        (1, "", 1),
        (1.2, "", 1),
        (1, series("SM_CLOCK", 1980), 0.01),
        (1, series("GPU_UTIL_RATIO", 87, gpu=1, UUID="GPU-b"), 0.01),
        (1, series("SM_CLOCK_HERTZ", 1.98e9) + series("FB_USED", 2), 1),
        (1, series("GPU_UTIL", 100), 1),
    ],
)
def test_a_ratio_that_is_really_a_percentage_is_told_apart(given, beside, ratio):
    assert scrape(series("GPU_UTIL_RATIO", given), beside).gpus[0].values[Field.UTILIZATION_RATIO] == ratio


def test_counts_kept_in_two_halves_are_added():
    reading = gpu(
        series("NVLINK_CRC_DATA_ERROR_COUNT_TOTAL", 2), series("NVLINK_CRC_FLIT_ERROR_COUNT_TOTAL", 3)
    )
    assert reading.values == {Field.NVLINK_CRC_ERRORS: 5}


@pytest.mark.parametrize("order", [1, -1])
def test_every_sharer_is_a_holder_and_the_device_series_wins(order):
    sharers = [{"namespace": "ml", "pod": pod, "vgpu": slot} for slot, pod in enumerate("ab")]
    lines = [series("GPU_UTIL", 50)]
    lines += [series(name, 60, **labels) for name in ("GPU_UTIL", "POWER_USAGE") for labels in sharers]
    reading = gpu(*lines[::order])
    assert reading.values == {Field.UTILIZATION_RATIO: 0.5, Field.POWER_WATTS: 60}
    assert set(reading.holders) == {Holder("ml", "a"), Holder("ml", "b")}


@pytest.mark.parametrize(
    "labels",
    [
        {"namespace": "ml", "pod": "a", "dra_claim_name": "a-gpu", "dra_claim_namespace": "other"},
        {"pod_namespace": "ml", "pod_name": "a"},
        {"namespace": "gpu-operator", "pod": "exporter", "exported_namespace": "ml", "exported_pod": "a"},
    ],
)
def test_finds_the_holder_under_each_spelling(labels):
    assert gpu(series("GPU_TEMP", 40, **labels)).holders == (Holder("ml", "a"),)


@pytest.mark.parametrize(
    "value",
    ["2147483634", "9223372036854775794", "1.40737488355328e+14", "NaN", "+Inf", "-Inf", "<<<NULL>>>"],
)
def test_a_blank_value_is_unknown(value):
    reading = gpu(series("FB_USED", value), series("XID_ERRORS", 79))
    assert (reading.values, reading.answering) == ({Field.LAST_XID: 79}, False)


def test_reads_timestamps_escapes_spacing_and_windows_line_ends():
    reading = gpu(
        "\ufeff# HELP x {y}\r\n\r\n  # indented {a} 1\r\n",
        'DCGM_FI_DEV_GPU_TEMP { modelName = "A \\"B\\"} 1,UUID=\\\\", UUID="GPU-a", gpu="3", }',
        "\t41 1772832871000\r\n",
    )
    assert (reading.index, reading.model) == (3, 'A "B"} 1,UUID=\\')
    assert reading.values == {Field.TEMPERATURE_CELSIUS: 41}


@pytest.mark.parametrize(
    "text",
    [
        "",
        '# TYPE up gauge\nup 1\ndisk_bytes{uuid="0a1b"} 3\n',
        'DCGM_FI_DEV_NVLINK_BANDWIDTH_TOTAL{nvlink="3",gpu="0",gpu_uuid="GPU-a"} 5\n',
        'DCGM_FI_DEV_NVSWITCH_TEMPERATURE_CURRENT{nvswitch="0"} 40\n',
        series("GPU_TEMP", 0, UUID="<<<NULL>>>"),
    ],
)
def test_metrics_about_other_things_give_no_gpus(text):
    assert scrape(text) == Scrape(())


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b"<!doctype html>\n<style>p{margin:0}</style>", "web page"),
        (gzip.compress(b"up 1\n"), "binary"),
        (b'{"error": "forbidden"}', "Line 1"),
        (b"not found", "Line 1"),
        (b'up 1\nDCGM_FI_DEV_GPU_TEMP{gpu="0",UUID="GPU-', "Line 2"),
        (b'DCGM_FI_DEV_GPU_TEMP{gpu="0",UUID=GPU-a} 1', "Line 1"),
        (series("GPU_TEMP", "").encode(), "Line 1"),
        (series("GPU_TEMP", 1, UUID="a" * 65).encode(), "longer than 64"),
        (series("GPU_TEMP", 1, gpu="9" * 30).encode(), "no index"),
        ("".join(series("GPU_TEMP", 1, UUID=n) for n in range(MAX_GPUS + 1)).encode(), "at most 64"),
        ("".join(series("GPU_TEMP", 1, pod=n) for n in range(1025)).encode(), "more than 1024"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_garbage_is_refused_with_its_cause(body, cause):
    with pytest.raises(NotMetrics, match=cause):
        parse_metrics(body)


def test_long_labels_are_cut_to_size():
    long = "x" * 500
    found = scrape(
        series("GPU_TEMP", 1, modelName=long, DCGM_FI_DEV_SERIAL=long, DCGM_FI_DRIVER_VERSION=long)
    )
    assert (len(found.gpus[0].model), len(found.gpus[0].serial), len(found.driver)) == (100, 64, 64)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.text(st.sampled_from('\\"\n{}=, #aé')))
def test_no_label_value_can_pose_as_another_label(text):
    escaped = f'{text}",pod="x'.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n")
    reading = gpu(series("XID_ERRORS", 79, namespace="ml", pod="a", err_msg=escaped))
    assert (reading.uuid, reading.holders, reading.values) == (
        "GPU-a",
        (Holder("ml", "a"),),
        {Field.LAST_XID: 79},
    )


def test_adding_the_advised_metrics_leaves_no_health_field_missing():
    default = sample("4.9.0-h100x8")
    missing = missing_health_fields(parse_metrics(default))
    assert Field.ECC_UNCORRECTED_VOLATILE in missing
    assert Field.ROW_REMAP_FAILED not in missing
    assert (
        missing_health_fields(scrape(*(series(advice.metric, 0) for advice in HEALTH_FIELDS.values()))) == []
    )


def test_fields_that_mig_withholds_are_no_lack():
    assert Field.ROW_REMAP_FAILED in missing_health_fields(scrape(series("GPU_TEMP", 40)))
    assert Field.ROW_REMAP_FAILED not in missing_health_fields(scrape(series("GPU_TEMP", 40, GPU_I_ID=1)))
