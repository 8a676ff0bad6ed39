"""The statistics, against values that were worked out apart from this code."""

import math
import struct
from datetime import UTC, datetime, timedelta

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from apps.training import samples
from gpufleet.analysis.training import checkpoints, corruption, goodput, stragglers
from gpufleet.analysis.training.attempts import Attempt, Ending, Hold
from gpufleet.analysis.training.corruption import Outcome, Vote
from gpufleet.analysis.training.goodput import Category, Run, Save, Span
from gpufleet.domain.progress import Step

M, C, R = 11_135.08, 30, 600


def at(minutes):
    return datetime(2026, 3, 1, tzinfo=UTC) + timedelta(minutes=minutes)


def test_checkpoint_intervals_and_their_waste():
    young, daly = checkpoints.young(M, C), checkpoints.daly(M, C)

    assert (young, daly) == approx((817.4, 797.5), abs=0.05)
    assert checkpoints.first_order_waste(young, M, C, R) == approx(0.1273, abs=5e-5)
    assert [checkpoints.waste(each, M, C, R) for each in (daly, 3600)] == approx([0.1203, 0.2052], abs=5e-5)
    assert checkpoints.daly(10, 25) == 10


def test_advice_comes_with_its_range_and_never_outruns_the_upload():
    given = {"saves": [C, C], "intervals": [3600], "restarts": [R]}
    advice = checkpoints.advise(419, 54 * 86_400, uploads=[0], **given)

    assert (advice.interval_seconds, advice.present_waste) == approx((797.5, 0.2052), rel=1e-3)
    assert (advice.between_low_seconds / 3600, advice.between_high_seconds / 3600) == approx(
        (2.811, 3.412), abs=5e-4
    )
    assert advice.interval_low_seconds < advice.interval_seconds < advice.interval_high_seconds
    slow = checkpoints.advise(419, 54 * 86_400, uploads=[1200], **given)
    assert (slow.interval_seconds, slow.present_waste > advice.present_waste) == (1200, True)


def test_with_no_interruption_or_no_save_the_advice_is_unknown():
    never = checkpoints.advise(0, 86_400, saves=[C, C], uploads=[], intervals=[600], restarts=[])
    unsaved = checkpoints.advise(3, 86_400, saves=[], uploads=[], intervals=[], restarts=[])

    assert (never.interval_seconds, never.present_waste, never.interval_low_seconds > 0) == (None, None, True)
    assert (unsaved.interval_seconds, "report.checkpoint" in unsaved.lacking) == (None, True)


def test_goodput_of_a_job_that_hung_once():
    attempts = [
        Attempt(at(0), at(20), at(127), Ending.HUNG, holds=[Hold(at(20), at(127), 512)]),
        Attempt(at(127), at(135), at(240), Ending.FINISHED, holds=[Hold(at(127), at(240), 512)]),
    ]
    first = Run(
        began_at=at(21),
        working_at=at(30),
        stepped_at=at(117),
        first_step=1,
        last_step=85,
        saves=[Save(60, at(90), at(92), at(92))],
    )
    second = Run(
        began_at=at(133),
        restore=Span(Category.RESTORE, at(133), at(142)),
        restored_step=60,
        working_at=at(142),
        stepped_at=at(238),
        first_step=61,
        last_step=156,
        saves=[Save(156, at(238), at(240), at(240))],
    )

    ledger = goodput.account(attempts, [first, second], at(300))

    assert {each.value: ledger.seconds(each) / 60 for each in Category if ledger.seconds(each)} == {
        **{"useful": 156, "discarded": 25, "queue": 20, "startup": 10},
        **{"detection": 10, "replacement": 8, "restore": 7, "save": 4},
    }
    assert (ledger.goodput, ledger.goodput_of_wall_time) == approx((0.7091, 0.65), abs=5e-5)
    assert (ledger.gpu_hours(Category.USEFUL), ledger.gpu_hours()) == approx((1331.2, 1877.3), abs=0.05)


def test_going_back_past_a_bad_checkpoint_discards_what_was_once_useful():
    def run(start, first, saved):
        saves = [Save(step, at(start + step - first + 1), None, at(start + 10)) for step in saved]
        return Run(
            began_at=at(start),
            working_at=at(start),
            stepped_at=at(start + 10),
            first_step=first,
            last_step=first + 9,
            saves=saves,
        )

    runs = [run(0, 1, [4, 8]), run(10, 9, [12]), run(20, 5, [6])]

    assert goodput.kept_until(runs) == [at(4), at(10), at(22)]


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.lists(st.tuples(st.sampled_from(Category), st.integers(-20, 120), st.integers(-20, 120)), max_size=12)
)
def test_every_moment_has_exactly_one_category(claims):
    slices = goodput.split(
        at(0), at(100), [Span(c, at(a), at(b)) for c, a, b in claims], [Hold(at(10), None, 6)]
    )

    assert [each.start for each in slices] + [at(100)] == [at(0)] + [each.end for each in slices]
    assert sum(each.gpu_hours for each in slices) == approx(9)


def timings(local, waits=None, steps=20, groups=None):
    waits = waits or [max(local) + 50 - each for each in local]
    return {
        rank: stragglers.Timings(
            groups[rank] if groups else "", np.arange(steps), np.tile([20, own - 20, wait], (steps, 1)) / 1000
        )
        for rank, (own, wait) in enumerate(zip(local, waits, strict=True))
    }


def test_the_straggler_is_the_rank_that_waits_least():
    found = stragglers.compare(timings([400, 402, 398, 401, 399, 403, 397, 480]))

    [slow] = found.stragglers
    assert (slow.rank, slow.phase, slow.own_seconds[2]) == (7, "compute", 0.05)
    assert (slow.z, 100 * slow.excess) == approx((26.81, 19.85), abs=0.005)
    assert (found.step_seconds, found.step_seconds_without) == approx((0.530, 0.453))


def test_ranks_are_compared_only_with_those_that_do_equal_work():
    local = [400, 401, 399, 400, 402, 480, 481, 479]

    assert len(stragglers.compare(timings(local)).stragglers) == 3
    assert stragglers.compare(timings(local, groups="aaaaabbb")).stragglers == []


def test_a_slight_or_passing_excess_is_no_straggler():
    now_and_then = timings([400] * 8)
    now_and_then[3].phases[:15, 1] += 0.1

    assert stragglers.compare(timings([400] * 7 + [415])).stragglers == []
    assert stragglers.compare(now_and_then).stragglers == []
    assert [each.rank for each in stragglers.compare(now_and_then, frozenset({3})).stragglers] == [3]


def test_slow_communication_of_one_rank_and_of_all():
    [slow] = stragglers.compare(timings([400] * 6, [50, 50, 140, 50, 50, 50])).stragglers
    everyone = stragglers.compare(timings([400] * 6, [140] * 6))

    assert (slow.rank, slow.phase, everyone.stragglers) == (2, "communication", [])
    assert [stragglers.has_slow_transfers(everyone, best) for best in (0.05, 0.13, None)] == [
        True,
        False,
        False,
    ]


@pytest.mark.parametrize(
    ("given", "lacks"),
    [
        (timings([400, 480]), "3 or more ranks"),
        (timings([400, 400, 480], steps=5), "12 steps"),
        ({0: stragglers.Timings("", np.arange(20), np.full((20, 3), np.nan))}, "timed its phases"),
    ],
)
def test_too_little_data_says_what_to_send(given, lacks):
    assert lacks in stragglers.compare(given).lacking


def flipped(bit):
    return struct.unpack("f", struct.pack("I", 0x3F800000 ^ (1 << bit)))[0]


def voted(values, voters="abcde", **more):
    name = "digest" if isinstance(values[0], str) else "value"
    found = corruption.compare(
        [Vote(id=i, voter=voters[i], **{name: each}, **more) for i, each in enumerate(values)]
    )
    return found.outcome, found.outliers


def test_rounding_is_told_from_a_flipped_bit():
    big, one = np.float32(1e8), np.float32(1)

    assert ((big + one) - big, (big - big) + one) == (0, 1)
    assert [flipped(bit) for bit in (0, 22, 30)] == approx([1.0000001, 1.5, math.inf])
    assert voted([1.0, flipped(0), 1.0]) == (Outcome.VARIATION, [])
    assert voted([1.0, flipped(22), 1.0]) == voted([1.0, flipped(30), 1.0]) == (Outcome.OUTLIER, [1])
    assert voted([1.0, 1.01, 1.0], dtype="torch.bfloat16") == (Outcome.VARIATION, [])
    assert corruption.chance_to_see(0.01, 100) == approx(0.634, abs=5e-4)


def test_only_three_or_more_gpus_can_name_one():
    assert voted(["x", "y"], deterministic=True) == (Outcome.DISAGREEMENT, [])
    assert voted(["x", "x", "y"], "aab", deterministic=True) == (Outcome.DISAGREEMENT, [])
    assert voted(["x", "x", "y", "y"], deterministic=True) == (Outcome.DISAGREEMENT, [])
    assert voted(["x", "x", "y"], deterministic=True) == (Outcome.OUTLIER, [2])
    assert voted(["x", "x", "y"]) == (Outcome.UNKNOWN, [])
    assert voted([math.nan] * 3) == (Outcome.NOT_FINITE, [])


def test_agreement_after_a_reduction_proves_little():
    found = corruption.compare(
        [Vote(id=i, voter=str(i), digest="x", deterministic=True, reduced=True) for i in range(3)]
    )

    assert (found.outcome, "after a reduction" in found.blind_spots[0]) == (Outcome.IDENTICAL, True)


def test_rank_0_keeps_the_sparse_steps_that_ranks_which_seldom_report_have():
    kept = b""
    for first in range(1, 3000, 10):
        kept = samples.with_steps(kept, [Step(n, 0, 1) for n in range(first, first + 10)], is_frequent=True)

    assert set(range(1536, 3000, 16)) <= set(samples.timings("", kept).steps.tolist())
