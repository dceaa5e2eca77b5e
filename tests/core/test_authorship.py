import json
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from hearthwise.core.control.authorship import Cause, Origin, Witness

BERLIN = "Europe/Berlin"
MINUTE, HOUR = 60, 3600


def at(day, hour=12, minute=0):
    return datetime(2027, 3, day, hour, minute, tzinfo=ZoneInfo(BERLIN)).timestamp()


NOON = at(20)


def showing(value, stored=None):
    witness = Witness(0.6, time_zone=BERLIN, stored=json.loads(json.dumps(stored)))
    assert witness.report(value, Origin.DEVICE, at(1)) is Cause.RETURN
    return witness


def test_a_late_echo_of_an_older_command_is_ours_also_after_a_restart():
    witness = showing(20)
    witness.expect(23, NOON)
    witness.expect(22, NOON + MINUTE)
    witness = showing(20, witness.stored())
    assert witness.report(23, Origin.DEVICE, NOON + 7 * MINUTE) is Cause.ECHO
    assert witness.report(19, Origin.DEVICE, NOON + 8 * MINUTE) is Cause.PERSON
    assert witness.report(22, Origin.DEVICE, NOON + HOUR) is Cause.PERSON


def test_our_lingering_context_does_not_hide_a_person():
    witness = showing(20)
    witness.expect(23, NOON)
    assert witness.report(23, Origin.US, NOON) is Cause.ECHO
    assert witness.report(19, Origin.US, NOON + 3) is Cause.PERSON


def test_a_near_value_is_rounding_only_until_the_device_has_kept_the_exact_one():
    witness = showing(20)
    witness.expect(21.5, NOON)
    assert witness.report(21, Origin.DEVICE, NOON + MINUTE) is Cause.ECHO
    witness.expect(20, NOON + HOUR)
    assert witness.report(20, Origin.US, NOON + HOUR) is Cause.ECHO
    assert witness.report(20.5, Origin.DEVICE, NOON + HOUR + MINUTE) is Cause.PERSON


def test_an_automations_late_echo_is_a_programme():
    witness = showing(20)
    witness.expect(17, NOON, Cause.PROGRAMME)
    assert witness.report(17, Origin.DEVICE, NOON + 4 * MINUTE) is Cause.PROGRAMME


def test_reports_just_after_a_return_are_transient_unless_a_user_made_them():
    witness = showing(20)
    witness.report(None, Origin.DEVICE, NOON)
    assert witness.report(7, Origin.DEVICE, NOON + HOUR) is Cause.RETURN
    assert witness.report(18, Origin.DEVICE, NOON + HOUR + 2) is Cause.TRANSIENT
    assert witness.report(22, Origin.USER, NOON + HOUR + 4) is Cause.PERSON


@pytest.mark.parametrize(
    ("minutes", "third"),
    [((30, 30, 30), Cause.PROGRAMME), ((30, 34, 31), Cause.PROGRAMME), ((5, 30, 50), Cause.PERSON)],
)
def test_a_change_at_the_same_time_on_a_third_day_is_a_programme_across_a_clock_change(minutes, third):
    witness, causes = showing(20), []
    for day, minute in zip((26, 27, 28), minutes, strict=True):
        witness.report(20, Origin.AUTOMATION, at(day))
        causes.append(witness.report(17, Origin.DEVICE, at(day, 22, minute)))
    assert causes == [Cause.PERSON, Cause.PERSON, third]
