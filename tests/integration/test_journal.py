"""The journal through restarts, faults, backups, renames and removal."""

import sqlite3
from contextlib import closing
from pathlib import Path
from unittest.mock import patch

import pytest
from homeassistant.config_entries import ConfigEntryState
from homeassistant.setup import async_setup_component
from pytest_homeassistant_custom_component.components.diagnostics import get_diagnostics_for_config_entry
from pytest_homeassistant_custom_component.components.recorder.common import async_wait_recording_done

from custom_components.hearthwise import backup
from custom_components.hearthwise.core.history.archive import load_history
from tests.integration.household import reload, repairs, set_up, wait

pytestmark = pytest.mark.freeze_time("2027-01-13 12:00:01+00:00")

HALL = {"Hall": {"motion_sensors": ["binary_sensor.hall"], "temperature_sensor": "sensor.hall"}}


@pytest.fixture
def journal_file(hass):
    return Path(hass.config.path("hearthwise/journal.db"))


@pytest.fixture
async def entry(hass, entity_registry):
    entity_registry.async_get_or_create("binary_sensor", "test", "1", suggested_object_id="hall")
    hass.states.async_set("binary_sensor.hall", "on")
    hass.states.async_set("sensor.hall", "68", {"unit_of_measurement": "°F"})
    return await set_up(hass, rooms=HALL)


@pytest.fixture
def download(hass_client):
    async def series():
        response = await (await hass_client()).get("/api/hearthwise/history")
        return {name: one.values for name, one in load_history(await response.read()).series.items()}

    return series


@pytest.fixture(autouse=True)
def long_lived_token(hass_access_token, hass):
    """The tests let hours pass."""
    with patch.object(hass.auth, "async_validate_access_token") as validate:
        validate.side_effect = lambda _: next(iter(hass.auth._store.async_get_refresh_tokens()))
        yield


async def test_states_are_journalled_by_time_and_in_celsius(hass, freezer, entry, download):
    await wait(hass, freezer, minutes=15)
    hass.states.async_set("binary_sensor.hall", "off")
    await wait(hass, freezer, minutes=45)

    series = await download()

    assert series["binary_sensor.hall"] == pytest.approx([0.25], abs=1e-3)
    assert series["sensor.hall"] == pytest.approx([20])
    assert 0 <= int(hass.states.get("sensor.hall_predicted_presence").state) <= 100


async def test_a_gap_is_filled_from_the_recorder(hass, freezer, entry, download):
    await wait(hass, freezer, hours=1, jump=True)
    await hass.config_entries.async_unload(entry.entry_id)
    await wait(hass, freezer, minutes=30, jump=True)
    hass.states.async_set("binary_sensor.hall", "off")
    await async_wait_recording_done(hass)
    await wait(hass, freezer, minutes=90, jump=True)

    await hass.config_entries.async_setup(entry.entry_id)
    await hass.async_block_till_done()

    assert (await download())["binary_sensor.hall"] == pytest.approx([1, 0.5, 0], abs=1e-3)


async def test_a_rename_carries_on_and_a_deletion_raises_a_repair(
    hass, freezer, entry, download, entity_registry
):
    await wait(hass, freezer, hours=1, jump=True)

    entity_registry.async_update_entity("binary_sensor.hall", new_entity_id="binary_sensor.lobby")
    hass.states.async_remove("binary_sensor.hall")
    hass.states.async_set("binary_sensor.lobby", "off")
    await hass.async_block_till_done()
    await wait(hass, freezer, hours=1, jump=True)
    assert (await download())["binary_sensor.lobby"] == pytest.approx([1, 0], abs=1e-3)
    assert not repairs(hass)

    entity_registry.async_remove("binary_sensor.lobby")
    hass.states.async_remove("binary_sensor.lobby")
    await wait(hass, freezer, minutes=5)
    assert repairs(hass) == {"missing_entities"}


@pytest.mark.parametrize("while_running", [False, True])
async def test_a_damaged_journal_is_set_aside(hass, freezer, entry, download, journal_file, while_running):
    await wait(hass, freezer, hours=1, jump=True)
    await async_wait_recording_done(hass)
    journal_file.write_bytes(rubbish := b"rubbish" * 1000)

    await (wait(hass, freezer, minutes=5) if while_running else reload(hass, entry))

    assert [path.read_bytes() for path in journal_file.parent.glob("*.damaged-*")] == [rubbish]
    assert repairs(hass) == {"journal_damaged"}
    assert (await download())["binary_sensor.hall"] == pytest.approx([1])


async def test_a_newer_journal_is_left_alone(hass, freezer, entry, journal_file):
    await hass.config_entries.async_unload(entry.entry_id)
    with closing(sqlite3.connect(journal_file)) as db:
        db.execute("PRAGMA user_version = 99")
    before = journal_file.read_bytes()

    await hass.config_entries.async_setup(entry.entry_id)

    assert (entry.state, entry.error_reason_translation_key) == (
        ConfigEntryState.SETUP_ERROR,
        "journal_newer",
    )
    assert journal_file.read_bytes() == before


async def test_steps_wait_in_memory_while_the_disk_fails(
    hass, freezer, entry, download, journal_file, hass_client
):
    kept = journal_file.rename(journal_file.with_name("kept"))
    journal_file.mkdir()
    await wait(hass, freezer, hours=1, jump=True)
    assert repairs(hass) == {"journal_unwritable"}
    assert (await (await hass_client()).get("/api/hearthwise/history")).status == 503

    journal_file.rmdir()
    kept.rename(journal_file)
    await wait(hass, freezer, minutes=5)

    assert not repairs(hass)
    assert (await download())["binary_sensor.hall"] == pytest.approx([1])


async def test_the_journal_stands_still_during_a_backup(hass, freezer, entry, journal_file):
    await backup.async_pre_backup(hass)
    before = journal_file.read_bytes()
    await wait(hass, freezer, minutes=10)
    assert journal_file.read_bytes() == before

    await backup.async_post_backup(hass)
    await wait(hass, freezer, minutes=5)
    assert journal_file.read_bytes() != before


async def test_removal_deletes_everything(hass, freezer, entry, journal_file, hass_storage):
    await wait(hass, freezer, minutes=10)
    assert "hearthwise.hall" in hass_storage or "hearthwise.home" in hass_storage

    await hass.config_entries.async_remove(entry.entry_id)
    await wait(hass, freezer, minutes=10)

    assert not journal_file.parent.exists()
    assert not [key for key in hass_storage if key.startswith("hearthwise")]


async def test_a_removed_room_leaves_nothing(hass, freezer, entry, journal_file, hass_storage):
    await wait(hass, freezer, minutes=10)

    hass.config_entries.async_remove_subentry(entry, "hall")
    await hass.async_block_till_done()
    await wait(hass, freezer, minutes=5)

    assert "hearthwise.hall" not in hass_storage
    with closing(sqlite3.connect(journal_file)) as db:
        assert not db.execute("SELECT * FROM days WHERE scope = 'hall'").fetchall()


async def test_a_new_time_zone_takes_effect(hass, entry, hass_client):
    await hass.config.async_update(time_zone="Asia/Tokyo")
    await hass.async_block_till_done()

    response = await (await hass_client()).get("/api/hearthwise/history")
    assert load_history(await response.read()).time_zone == "Asia/Tokyo"


async def test_diagnostics_show_neither_place_nor_presence(hass, freezer, hass_client):
    hass.states.async_set("person.someone", "home")
    hass.states.async_set("weather.potsdam", "sunny")
    entry = await set_up(hass, {"people": ["person.someone"], "weather": "weather.potsdam"}, HALL)
    await wait(hass, freezer, days=1, jump=True)
    await async_setup_component(hass, "diagnostics", {})

    report = await get_diagnostics_for_config_entry(hass, hass_client, entry)

    assert report["home"]["days_logged"]["someone_home"] == 1
    assert not [
        word for word in ("person.someone", "potsdam", "52.5", "13.4", "Berlin") if word in str(report)
    ]


async def test_an_outage_is_logged_once_and_so_is_its_end(hass, freezer, entry, caplog):
    for state in ("unavailable", "off"):
        hass.states.async_set("binary_sensor.hall", state)
        await wait(hass, freezer, minutes=15)

    assert [caplog.text.count(f"binary_sensor.hall is {word}") for word in ("unavailable", "back")] == [1, 1]
