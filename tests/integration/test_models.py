"""Installing a model: in the options, by the action and over HTTP."""

import io
import json
from pathlib import Path
from zipfile import ZipFile

import pytest
from aiohttp import FormData
from homeassistant.exceptions import HomeAssistantError, ServiceValidationError
from homeassistant.util import dt as dt_util

from custom_components.hearthwise.core.forecast.model_file import (
    MAX_FILE_BYTES,
    Model,
    TargetModel,
    model_bytes,
)
from custom_components.hearthwise.core.history.series import Kind
from tests.integration.household import reload, repairs, set_up

HALL = {"Hall": {"motion_sensors": ["binary_sensor.hall"]}}


def model(*, zone="Europe/Paris", days_old=0, **targets):
    until = int(dt_util.utcnow().timestamp()) - days_old * 86400
    kinds = targets or {"energy": Kind.ENERGY}
    return model_bytes(Model(zone, {name: TargetModel(kind, until) for name, kind in kinds.items()}))


def from_the_future():
    content = io.BytesIO()
    with ZipFile(content, "w") as archive:
        archive.writestr("manifest.json", json.dumps({"format": "hearthwise-model", "version": 99}))
    return content.getvalue()


@pytest.fixture
async def entry(hass, entity_registry):
    entity_registry.async_get_or_create("binary_sensor", "test", "1", suggested_object_id="hall")
    hass.states.async_set("sensor.grid", "1", {"unit_of_measurement": "kWh"})
    return await set_up(hass, {"grid_import": ["sensor.grid"]}, HALL)


@pytest.fixture
def stored(hass):
    return Path(hass.config.path("hearthwise/model.hearthwise"))


async def load(hass, data, path="new.hearthwise"):
    await hass.async_add_executor_job(Path(hass.config.path("new.hearthwise")).write_bytes, data)
    return await hass.services.async_call(
        "hearthwise", "load_model", {"path": path}, blocking=True, return_response=True
    )


async def test_the_action_says_what_the_model_covers(hass, entry):
    response = await load(hass, model(energy=Kind.ENERGY, **{"light.shed": Kind.LIGHT}))

    assert response == {"targets": ["energy"], "not_in_this_home": ["light.shed"]}


@pytest.mark.parametrize(
    ("make", "reason"),
    [
        (lambda: model()[:-30], "is damaged"),
        (lambda: bytes(MAX_FILE_BYTES + 1), "is too large"),
        (from_the_future, "newer Hearthwise"),
        (lambda: model(**{"climate.elsewhere": Kind.WANTED_TEMPERATURE}), "this home has none of them"),
        (lambda: model(energy=Kind.LIGHT), "this home has none of them"),
        (lambda: model(zone="America/Chicago"), "--time-zone Europe/Berlin"),
    ],
)
async def test_a_bad_model_is_refused_and_the_good_one_stays(hass, entry, stored, make, reason):
    await load(hass, good := model())

    with pytest.raises(ServiceValidationError, match=reason):
        await load(hass, make())

    assert stored.read_bytes() == good


@pytest.mark.parametrize(
    ("path", "reason"), [("../outside", "is outside"), ("absent", "not a file"), ("\0", "not a file")]
)
async def test_a_bad_path_is_refused(hass, entry, path, reason):
    with pytest.raises(ServiceValidationError, match=reason):
        await load(hass, model(), path)


async def test_a_model_that_cannot_be_saved_is_reported(hass, entry, stored):
    stored.mkdir()

    with pytest.raises(HomeAssistantError, match="could not be saved"):
        await load(hass, model())


async def test_a_model_is_uploaded_in_the_options(hass, entry, hass_client, stored):
    client, flows = await hass_client(), hass.config_entries.options

    async def submit(data):
        form = FormData()
        form.add_field("file", data, filename="home.hearthwise")
        upload = await (await client.post("/api/file_upload", data=form)).json()
        return await flows.async_configure(result["flow_id"], {"model_file": upload["file_id"]})

    result = await flows.async_init(entry.entry_id)
    assert "/api/hearthwise/history?authSig=" in result["description_placeholders"]["link_start"]
    assert (await submit(b"not a model"))["errors"] == {"base": "model_damaged"}
    assert (await submit(good := model()))["reason"] == "model_installed"
    assert stored.read_bytes() == good

    await hass.config_entries.async_unload(entry.entry_id)
    assert (await flows.async_init(entry.entry_id))["reason"] == "not_loaded"
    assert (await client.get("/api/hearthwise/history")).status == 409


async def test_only_an_administrator_can_post_a_model(hass, entry, hass_client, hass_admin_user, stored):
    client = await hass_client()

    refused = await client.post("/api/hearthwise/model", data=io.BytesIO(bytes(MAX_FILE_BYTES + 99)))
    assert (refused.status, "too large" in (await refused.json())["message"]) == (400, True)
    assert (await client.post("/api/hearthwise/model", data=(good := model()))).status == 200
    hass_admin_user.groups = []
    assert (await client.post("/api/hearthwise/model", data=model(days_old=1))).status == 401
    assert stored.read_bytes() == good


async def test_a_model_carries_on_after_a_rename(hass, entry, entity_registry):
    await load(hass, model(days_old=200, **{"binary_sensor.hall": Kind.PRESENCE}))

    entity_registry.async_update_entity("binary_sensor.hall", new_entity_id="binary_sensor.lobby")
    await hass.async_block_till_done()

    # Only a model that is in use can be too old.
    assert repairs(hass) == {"retrain"}


async def test_retraining_is_advised_only_for_an_old_model(hass, entry):
    assert not repairs(hass)
    await load(hass, model(days_old=200))
    assert repairs(hass) == {"retrain"}
    await load(hass, model(days_old=40))
    assert not repairs(hass)


async def test_a_model_damaged_on_disk_raises_a_repair(hass, entry, stored):
    await load(hass, model())
    stored.write_bytes(b"rubbish")

    await reload(hass, entry)

    assert repairs(hass) == {"model_unusable"}
