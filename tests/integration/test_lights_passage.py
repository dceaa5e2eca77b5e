"""Where people only pass through, switching off on the way out doesn't leave the next one in the dark."""

import pytest

from tests.integration.household import reload, set_mode
from tests.integration.lit_hall import Hall


@pytest.fixture
def hall(hass, freezer):
    return Hall(hass, freezer)


async def watch(hall, *, stays=1, away=3):
    """Watch twelve visits of `stays` minutes, `away` minutes apart, and go to Control the next evening."""
    await hall.set_up()
    for _ in range(2):
        await hall.until(18.5)
        for _ in range(6):
            await hall.visit(200, stays=stays, away=away)
    await hall.until(19)
    await set_mode(hall.hass, "hall", "control")
    await reload(hall.hass, hall.entry)


async def come_and_switch_off(hall, after=1):
    await hall.motion(True)
    assert hall.lamp.is_on
    await hall.wait(minutes=after)
    hall.lamp.press(False)
    await hall.wait(seconds=10)


async def is_lit_for_the_next_motion(hall):
    await hall.motion(False)
    await hall.wait(seconds=90)
    await hall.motion(True)
    return hall.lamp.is_on


async def test_the_next_one_through_gets_the_light_but_nobody_switches_off_three_times(hall):
    await watch(hall)
    await come_and_switch_off(hall)
    assert await is_lit_for_the_next_motion(hall)
    await come_and_switch_off(hall)
    assert not await is_lit_for_the_next_motion(hall)


@pytest.mark.parametrize("habit", [{"stays": 12}, {"away": 25}], ids=["people stay", "nobody comes back"])
async def test_off_holds_in_other_rooms(hall, habit):
    await watch(hall, **habit)
    await come_and_switch_off(hall)
    assert not await is_lit_for_the_next_motion(hall)


@pytest.mark.parametrize("sign", ["stirs", "keeps moving", "long stay", "refusal", "bedtime", "off again"])
async def test_off_holds_in_a_passage_at_any_sign_of_staying(hall, sign):
    await watch(hall)
    if sign == "bedtime":
        await hall.until(21.1)
    await come_and_switch_off(hall, after={"long stay": 8, "refusal": 0.1}.get(sign, 1))
    match sign:
        case "stirs":
            await hall.stir()
        case "keeps moving":
            await hall.wait(minutes=4)
        case "off again":
            await hall.call("light.turn_off", hall.lamp.entity_id)
    assert not await is_lit_for_the_next_motion(hall)
    assert hall.status == "switched_off"
