"""Burn rates, histograms and replicas, against values that were worked out apart from this code."""

import math

import pytest
from pytest import approx

from gpufleet.analysis.serving import burn, histograms, replicas
from gpufleet.analysis.serving.burn import RULES, Counts, State
from gpufleet.analysis.serving.replicas import Replica

FAST = RULES[0]


def test_thresholds_follow_from_the_share_of_the_budget():
    assert [rule.threshold(30) for rule in RULES] == approx([14.4, 6, 1])
    assert (FAST.threshold(28), RULES[2].threshold(7)) == approx((13.44, 1))


def test_two_percent_of_errors_for_an_hour_fire_after_43_minutes_and_clear_84_seconds_after():
    def counts(at, window):
        bad = 0.02 * 100 * max(min(at, 3600) - max(at - window, 0), 0)
        return Counts(100 * window - bad, 100 * window)

    def state(at):
        return burn.judge(FAST, {window: counts(at, window) for window in (300, 3600)}, 0.999, 30, 100)

    firing = [at for at in range(7200) if state(at) is State.FIRING]
    long_alone = [at for at in range(7200) if counts(at, 3600).burn(0.999) > 14.4]

    assert (firing[0], firing[-1] - 3600, long_alone[-1] - 3600) == approx((43.2 * 60, 84, 1008), abs=1)


@pytest.mark.parametrize(
    ("long", "short", "state"),
    [
        (Counts(10, 40), Counts(0, 10), State.LOW_TRAFFIC),
        (Counts(98, 100), Counts(8, 10), State.LOW_TRAFFIC),
        (Counts(500, 1000), Counts(2, 2), State.LOW_TRAFFIC),
        (Counts(500, 1000), None, State.NO_DATA),
        (Counts(1000, 1000), None, State.NO_DATA),
        (None, None, State.NO_DATA),
    ],
)
def test_low_traffic_and_missing_data_neither_open_nor_clear(long, short, state):
    assert burn.judge(FAST, {3600: long, 300: short}, 0.999, 30, 100) is state
    assert (burn.fires(state, False), burn.fires(state, True)) == (False, True)


def test_a_histogram_counts_only_at_its_edges():
    buckets = {0.25: 600, 0.5: 900, 0.75: 960, 1: 980, 2.5: 1000, math.inf: 1000}
    with_unanswered = Counts(histograms.within(buckets, 0.5), 1020)

    assert (histograms.within(buckets, 0.5), histograms.within(buckets, 0.6)) == (900, None)
    assert histograms.quantile(buckets, 0.95) == approx(0.7083, abs=5e-5)
    assert (with_unanswered.ratio, with_unanswered.burn(0.95)) == approx((0.8824, 2.353), abs=5e-4)


def standing(odd, **rest):
    usual = {
        "requests": 600,
        "prompt_tokens": 800,
        "first_token_seconds": 0.3,
        "waiting": 0,
        "cache_used": 0.5,
    }
    others = [Replica(pod=name, **usual | rest) for name in "bcd"]
    found = replicas.compare([Replica(pod="a", **usual | {"first_token_seconds": 0.9} | odd), *others])[0]
    return found.state, found.spare


def test_a_replica_is_slow_only_on_like_traffic():
    assert standing({}) == standing({"requests": 200}) == ("slow", True)
    assert standing({"prompt_tokens": 4000})[0] == standing({"requests": 1000})[0] == "unlike"
    assert standing({"requests": 5})[0] == standing({"model": "larger"})[0] == "unknown"
    assert standing({"first_token_seconds": 0.4})[0] == "normal"


def test_the_others_have_room_only_with_short_queues_and_spare_cache():
    assert standing({}, cache_used=0.7) == standing({}, waiting=3) == ("slow", False)
    assert standing({}, cache_used=None) == ("slow", None)
