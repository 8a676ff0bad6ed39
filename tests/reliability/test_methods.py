"""Reference values, each computed apart from this code."""

import math
from datetime import UTC, datetime
from random import Random

import numpy as np
import pytest
from pytest import approx

from gpufleet.analysis import rates
from gpufleet.analysis.fleet import canary, counters, heat, links, llama, outages, power, rollouts, tallies
from gpufleet.analysis.fleet.cohorts import Comparison
from gpufleet.analysis.fleet.downtime import Downtime
from gpufleet.analysis.fleet.record import DAY, Outage, Record, Stay, Swap
from gpufleet.analysis.fleet.rollouts import Arm, Margins, Timing
from gpufleet.analysis.fleet.spares import Domains, Model
from gpufleet.domain.history import Part

START = datetime(2025, 1, 1, tzinfo=UTC)


def ends(rate, digits):
    return tuple(round(each, digits) for each in (rate.value, rate.low, rate.high))


def day(number):
    return START + number * DAY


def record(stays, faults=(), swaps=(), days=365):
    return Record.of(stays, faults, swaps, START, day(days))


def test_the_llama_record_by_its_counts():
    rate = rates.poisson(sum(llama.INTERRUPTIONS.values()), llama.DAYS)
    assert ends(rate, 3) == (7.759, 7.034, 8.539)
    assert ends(rate.inverse.times(24), 3) == (3.093, 2.811, 3.412)
    assert rates.poisson(0, 54).high == approx(0.0683, abs=5e-5)
    assert rates.poisson(0, 0) is None


def test_a_job_fails_as_often_as_all_its_nodes_do():
    hours = outages.hours_between(rates.Rate(0.0065, 0.006, 0.007), 2048).value
    assert round(hours, 3) == 1.803
    assert round(outages.training_share(hours, 5, 5), 4) == 0.9307
    assert outages.training_share(0.2, 5, 5) is None


def test_spare_pools():
    plain = Model(2048 * 0.004 * 3)
    assert (plain.pool(0.99), round(plain.coverage(37), 4), round(plain.mean_ready(37), 2)) == (
        37,
        0.9928,
        12.44,
    )
    shared = Model(plain.mean_in_repair, Domains(32, 4 * 365.25 / 365, 2))
    assert (shared.pool(0.99), round(shared.coverage(37), 4)) == (57, 0.9713)


def test_spares_that_share_a_rack_go_down_with_it():
    apart, together = (Model(2, Domains(16, 12, 3), racks, 4).pool(0.99) for racks in (0, 4))
    assert together > apart
    assert Model(2, Domains(16, 12, 3), 1, 4).pool(0.99) is None


def test_two_cohorts_of_replacements():
    stays = [
        Stay(f"{m}{n}", START, day(365.25), 10, {"model": m})
        for m, size in (("a", 100), ("b", 200))
        for n in range(size)
    ]
    swaps = [
        Swap(f"{m}{n}", day(n + 1), Part.GPU, "sheet")
        for m, count in (("a", 30), ("b", 24))
        for n in range(count)
    ]
    a, b = Comparison(record(stays, swaps=swaps, days=366)).cohorts("model", "replacements")
    assert ends(a.per_100_device_years, 2) == (3.00, 2.02, 4.28)
    assert ends(b.per_100_device_years, 2) == (1.20, 0.77, 1.79)
    assert (ends(a.ratio_to_the_rest, 2), round(a.p, 5), a.verdict) == ((2.50, 1.41, 4.47), 0.00129, "higher")


def fleet_of(random, rate=lambda facts: 0.004):
    stays, faults = [], []
    for number in range(256):
        facts = {"rack": f"r{number // 16}", "model": "AB"[number >= 192], "driver": f"d{number % 3}"}
        facts["policy"] = "strict" if (number >= 192) == (number % 10 > 0) else "lax"
        stays.append(Stay(f"n{number}", START, day(365), 8, facts))
        at = 0
        while (at := at + random.expovariate(rate(facts))) < 365:
            faults.append(Outage(f"n{number}", day(at), day(at + 0.1)))
    return stays, faults


def test_fleets_with_no_real_difference_raise_a_cohort_under_one_time_in_twenty():
    assert sum(bool(Comparison(record(*fleet_of(Random(seed)))).findings()) for seed in range(60)) <= 3


def test_neither_one_bad_node_nor_one_power_cut_makes_a_bad_rack():
    stays, faults = fleet_of(Random(1))
    lemon = [Outage("n3", day(5 * n), day(5 * n + 1)) for n in range(60)]
    cuts = [Outage(f"n{n}", day(at), day(at + 1)) for n in range(32, 48) for at in (100, 200, 300)]
    assert Comparison(record(stays, faults + lemon)).findings() == []
    assert Comparison(record(stays, faults + cuts)).findings() == []


def test_a_policy_that_only_goes_with_a_bad_model_is_marked_as_confounded():
    found = Comparison(record(*fleet_of(Random(2), lambda facts: 0.012 if facts["model"] == "B" else 0.004)))
    by_dimension = {each.dimension: each for each in found.findings()}
    assert "model" in by_dimension["policy"].confounded_with
    assert "policy" not in by_dimension["model"].confounded_with


def test_faults_that_overlap_or_touch_are_one_outage_and_downtime_is_weighted_by_time():
    faults = [("a", 0, 2), ("a", 1, 3), ("a", 3, 4), ("b", 3, 5), ("b", 8, 8)]
    found = record(
        [Stay(n, START, day(10), 8) for n in "abc"],
        [Outage(n, day(s), day(e)) for n, s, e in faults],
        days=10,
    )
    down = Downtime.of(found)
    assert (len(found.outages), found.node_days, outages.repairs(found.outages).median) == (3, 30, 2)
    assert (down.mean, down.most, down.needed(0.9), down.short(1)) == (approx(0.6), 2, 1, approx(0.1))


def test_canary_sizes():
    assert (canary.for_failures(0.001, 0.002), canary.for_mean(0.02, 0.01)) == (18_519, 50)
    assert canary.to_see_one(0.01) == 299


@pytest.mark.parametrize(
    ("new", "old", "verdict"),
    [
        ((20, 0), (2000, 8), "inconclusive"),
        ((4000, 15), (4000, 16), "pass"),
        ((200, 9), (4000, 16), "regress"),
    ],
)
def test_an_undersized_canary_is_inconclusive_and_not_passed(new, old, verdict):
    arms = [Arm(days, [f"n{n}" for n in range(faults)]) for days, faults in (new, old)]
    assert rollouts.faults([arms], Margins()).verdict == verdict


def test_looking_at_a_harmless_rollout_again_and_again_seldom_raises_it():
    alarms = 0
    for seed in range(100):
        random, timings = Random(seed), []
        for look in range(40):
            timings += [
                Timing("run", (look, new), new, random.lognormvariate(0, 0.02)) for new in (True, False)
            ]
            if (found := rollouts.steps({"nodes": timings}, Margins())) and found.verdict == "regress":
                alarms += 1
                break
    assert alarms <= 3


def test_the_power_limit_is_the_highest_measured_one_within_the_budget():
    watts = power.watts_for_a_gpu(target_kw=1200, pue=1.25, hosts=128, host_kw=2.5, reserve_kw=40, gpus=1024)
    curve = power.curve([power.Run(550, 1.16, 1.09), power.Run(700, 1.02, 1.0), power.Run(600, 1.09, 1.05)])
    chosen = power.fitting(curve, watts)
    assert (round(watts, 1), chosen.limit_watts, round(chosen.throughput_by_median, 3)) == (585.9, 550, 0.917)
    assert [round(point.throughput, 3) for point in curve] == [1, 0.936, 0.879]
    assert power.fitting(curve, 500) is None


@pytest.mark.parametrize(("removed", "seconds"), [(0, 83.72), (50, 167.44), (100, math.inf)])
def test_the_coolants_time(removed, seconds):
    assert heat.coolant_seconds(
        kilograms=200, celsius=35, limit=45, heat_kw=100, removed_kw=removed
    ) == approx(seconds)


def test_errors_for_each_delivered_bit():
    rose = tallies.of_ports(
        np.array([3600.0]), np.array([[3, 0, 0, 0, 1e9, 0.0]]), np.array([[15, 0, 0, 0, 1e9 + 2.25e13, 0]])
    )
    rate = links.Link(int(rose["symbol_error"][0]), rose["bits"][0]).rate
    assert (rate.value, rate.low, rate.high) == approx((1.667e-14, 8.61e-15, 2.91e-14), rel=1e-3, abs=0)
    assert counters.below(rose["bits"][0]) == approx(4.16e-15, rel=1e-3, abs=0)
    assert counters.unpacked_ber(0x30C) == approx(3e-12, abs=0)


def test_a_pause_for_a_checkpoint_is_no_part_of_the_pace():
    seconds = np.arange(0, 720, 15.0)
    celsius, watts = 60 + (seconds - 120).clip(0) / 40, np.full(len(seconds), 600.0)
    celsius[-4:-2], watts[-4:-2] = 45, 120
    assert heat.warming(seconds, celsius, watts).celsius_per_minute == approx(1.5)


@pytest.mark.parametrize("lag_seconds", [30, 120, 240])
def test_a_gpu_that_is_slow_to_warm_to_its_work_is_not_losing_its_cooling(lag_seconds):
    seconds = np.arange(0, 721, 15.0)
    for began in range(-300, 700, 15):
        celsius = np.round(74 - 42 * np.exp(-(seconds - began).clip(0) / lag_seconds))
        assert not heat.is_rising([heat.warming(seconds, celsius, np.where(seconds >= began, 680.0, 80))])


def test_nodes_that_were_slower_before_their_upgrade_are_no_regression():
    def run(name, upgraded):
        return [
            Timing(name, n, upgraded and n < 4, (1.02 if n < 4 else 1) + 0.001 * (n % 3)) for n in range(8)
        ]

    assert rollouts.steps({"nodes": run("after", True)}, Margins()).verdict == "regress"
    assert rollouts.steps({"nodes": run("before", False) + run("after", True)}, Margins()).verdict == "pass"
