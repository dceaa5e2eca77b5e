"""Setting Hearthwise up, and letting time pass."""

from datetime import timedelta

from homeassistant.helpers import issue_registry as ir
from homeassistant.util import dt as dt_util
from pytest_homeassistant_custom_component.common import MockConfigEntry, async_fire_time_changed_exact
from pytest_homeassistant_custom_component.components.recorder.common import async_wait_recording_done

from custom_components.hearthwise.const import DOMAIN, ROOM

STEP = timedelta(minutes=5)


async def set_up(hass, home=None, rooms=None):
    """Add the entry. `rooms` maps each name to its settings; a room's id is its name in lower case."""
    entry = MockConfigEntry(
        domain=DOMAIN,
        title="Hearthwise",
        data=home or {},
        subentries_data=[
            {
                "subentry_id": name.lower(),
                "subentry_type": ROOM,
                "title": name,
                "data": data,
                "unique_id": None,
            }
            for name, data in (rooms or {}).items()
        ],
    )
    entry.add_to_hass(hass)
    await async_wait_recording_done(hass)
    assert await hass.config_entries.async_setup(entry.entry_id)
    await hass.async_block_till_done()
    return entry


async def set_mode(hass, room, mode):
    data = {"entity_id": f"select.{room}_mode", "option": mode}
    await hass.services.async_call("select", "select_option", data, blocking=True)
    await hass.async_block_till_done()


async def reload(hass, entry):
    """Stop and start again from what is stored, as a restart does."""
    assert await hass.config_entries.async_reload(entry.entry_id)
    await hass.async_block_till_done()


async def wait(hass, freezer, *, jump=False, **duration):
    """Let time pass, through every five-minute cycle or, with `jump`, through only the last."""
    end = dt_util.utcnow() + timedelta(**duration)
    while (now := dt_util.utcnow()) < end:
        # Home Assistant fires a time pattern up to half a second late.
        cycle = now + STEP - (now - dt_util.utc_from_timestamp(0.6)) % STEP
        freezer.move_to(end if jump else min(cycle, end))
        async_fire_time_changed_exact(hass)
        await hass.async_block_till_done()


def repairs(hass):
    """Return the translation keys of our open repairs."""
    return {issue.translation_key for issue in ir.async_get(hass).issues.values() if issue.domain == DOMAIN}
