import json
import random
from collections import Counter

import pytest

from hearthwise.core.control.commands import Command, Priority, Quota, Rules
from hearthwise.core.control.power import TURN, PowerCap
from hearthwise.core.control.scheduler import Scheduler

NOON = 1_800_000_000
MINUTE, HOUR, DAY = 60, 3600, 86400


def command(value, device="a", **options):
    return Command(device, "climate.set_temperature", {"temperature": value}, **options)


def run(scheduler, now, *commands, succeed=True):
    for one in commands:
        scheduler.submit(one, now)
    due = scheduler.take(now)
    for one in due:
        scheduler.finish(one, succeed, now)
    return [one.data["temperature"] for one in due]


def with_rules(stored=None, devices="a", **rules):
    scheduler = Scheduler(stored=json.loads(json.dumps(stored)))
    for device in devices:
        scheduler.set_rules(device, Rules(**rules))
    return scheduler


def test_people_go_first_then_comfort_then_savings():
    commands = [command(int(one), device=one.name, priority=one) for one in reversed(Priority)]
    assert run(Scheduler(), NOON, *commands) == [0, 1, 2, 3]


def test_the_latest_command_for_a_setting_replaces_the_one_that_waits():
    assert run(Scheduler(), NOON, command(20), command(21)) == [21]


def test_a_device_gets_one_call_at_a_time_and_delays_no_other():
    scheduler = Scheduler()
    scheduler.submit(command(20), NOON)
    (hanging,) = scheduler.take(NOON)
    assert run(scheduler, NOON, command(21), command(19, "b")) == [19]
    scheduler.finish(hanging, True, NOON)
    assert run(scheduler, NOON) == [21]


def test_a_repeat_is_dropped_until_someone_else_changes_the_device():
    scheduler = with_rules(repeat_after=HOUR)
    assert run(scheduler, NOON, command(20)) == [20]
    assert run(scheduler, NOON + MINUTE, command(20)) == []
    scheduler.forget_sent("a")
    assert run(scheduler, NOON + MINUTE, command(20)) == [20]


def test_the_rate_limit_holds_savings_then_comfort_but_never_a_person():
    scheduler = with_rules(calls_per_hour=2)
    sent = [run(scheduler, NOON + n, command(n, priority=Priority.SAVINGS)) for n in range(3)]
    assert sent == [[0], [1], []]
    assert scheduler.next_due(NOON + 3) == NOON + HOUR
    assert [run(scheduler, NOON + n, command(n)) for n in (3, 4)] == [[3], []]
    assert run(scheduler, NOON + 5, command(5, priority=Priority.PERSON)) == [5]


def test_a_command_past_its_deadline_is_dropped():
    scheduler = Scheduler()
    run(scheduler, NOON, command(20, deadline=NOON + 5), succeed=False)
    assert run(scheduler, NOON + MINUTE) == []
    assert scheduler.next_due(NOON + MINUTE) is None


def test_retries_back_off_to_an_hour_even_if_the_command_is_submitted_again():
    scheduler = Scheduler()
    minutes = [n for n in range(200) if run(scheduler, NOON + n * MINUTE, command(20), succeed=False)]
    assert minutes == [0, 1, 3, 7, 15, 31, 63, 123, 183]
    assert run(scheduler, NOON + 200 * MINUTE, command(22, priority=Priority.PERSON)) == [22]
    assert scheduler.failures("a") == 0


def test_a_withdrawn_call_is_not_retried():
    scheduler = Scheduler()
    scheduler.submit(command(20), NOON)
    (call,) = scheduler.take(NOON)
    scheduler.withdraw("a")
    scheduler.finish(call, False, NOON)
    assert run(scheduler, NOON + DAY) == []


def test_minimum_run_and_rest_outlast_a_restart():
    rules = {"min_run": 15 * MINUTE, "min_rest": 5 * MINUTE}
    before = with_rules(**rules)
    before.note_running("a", True, NOON)
    scheduler = with_rules(before.stored(), **rules)
    scheduler.note_running("a", True, NOON + 8 * MINUTE)
    assert run(scheduler, NOON + 9 * MINUTE, command(17, running=False)) == []
    assert run(scheduler, NOON + 15 * MINUTE) == [17]
    scheduler.note_running("a", False, NOON + 15 * MINUTE)
    assert run(scheduler, NOON + 16 * MINUTE, command(21, running=True)) == []
    assert scheduler.next_due(NOON + 16 * MINUTE) == NOON + 20 * MINUTE


@pytest.mark.parametrize("seed", range(5))
def test_a_quota_is_never_exceeded_and_always_leaves_the_way_back(seed):
    rng, zones, quota = random.Random(seed), "abcde", Quota("cloud", 40)
    scheduler, calls, displaced = with_rules(devices=zones, quota=quota), [], set()
    for now in range(NOON, NOON + 3 * DAY, 5 * MINUTE):
        if rng.random() < 0.02:
            scheduler = with_rules(scheduler.stored(), zones, quota=quota)
        zone = rng.choice(zones)
        undo = zone in displaced and rng.random() < 0.3
        priority = rng.choice([Priority.COMFORT, Priority.SAVINGS])
        sent = run(scheduler, now, command(now, zone, priority=priority, needs_undo=not undo))
        scheduler.withdraw(zone)
        assert sent or not undo
        if sent:
            calls.append(now)
            (displaced.discard if undo else displaced.add)(zone)
        assert sum(call > now - DAY for call in calls) <= 40
    assert len(calls) > 90


def share(cap, loads, hours=12):
    """Return the cycles that each load ran for, and the most that was ever drawn."""
    power, running, cycles, peak = PowerCap(cap), {}, Counter(), 0
    for now in range(NOON, NOON + hours * HOUR, 5 * MINUTE):
        power = PowerCap(cap, json.loads(json.dumps(power.stored())))
        for name, (kw, priority) in loads.items():
            running[name] = kw * power.claim(name, kw, priority, now)
            cycles[name] += bool(running[name])
            peak = max(peak, sum(running.values()))
    return cycles, peak


def test_equal_loads_take_turns_and_use_the_supply():
    cycles, peak = share(4, dict.fromkeys("abc", (2, Priority.COMFORT)))
    assert peak == 4
    assert min(cycles.values()) >= 0.5 * 144
    assert cycles.total() >= 0.9 * 2 * 144


@pytest.mark.parametrize("seed", range(20))
def test_the_cap_holds_and_starves_no_load(seed):
    rng = random.Random(seed)
    loads = {n: (rng.uniform(0.3, 5), rng.choice([Priority.COMFORT, Priority.SAVINGS])) for n in "abcde"}
    cycles, peak = share(5, loads)
    assert peak <= 5
    assert min(cycles.values()) >= 2 * TURN / (5 * MINUTE)


def test_a_load_above_the_cap_runs_alone():
    cycles, peak = share(3, {"small": (1, Priority.COMFORT), "large": (6, Priority.COMFORT)})
    assert peak == 6
    assert min(cycles.values()) > 40


def test_a_person_is_never_refused_power_and_others_make_way():
    cycles, _ = share(3, {"auto": (2, Priority.COMFORT), "asked": (2, Priority.PERSON)}, hours=1)
    assert cycles == {"asked": 12, "auto": 1}
