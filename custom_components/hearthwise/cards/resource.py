"""Serve the cards' files, and have every dashboard load them."""

import hashlib
from pathlib import Path

from homeassistant.components.frontend import add_extra_js_url, remove_extra_js_url
from homeassistant.components.http.server import StaticPathConfig
from homeassistant.components.lovelace.const import LOVELACE_DATA
from homeassistant.components.lovelace.resources import ResourceStorageCollection
from homeassistant.core import HomeAssistant
from homeassistant.helpers.singleton import singleton
from homeassistant.util.hass_dict import HassKey

from ..const import DOMAIN

_FILES = Path(__file__).parents[1] / "frontend"
_PREFIX = f"/{DOMAIN}_cards/"
_URL: HassKey[str] = HassKey(f"{DOMAIN}_cards_url")


async def async_add_resource(hass: HomeAssistant) -> None:
    if LOVELACE_DATA not in hass.data:
        return
    url, resources = await _async_serve(hass), hass.data[LOVELACE_DATA].resources
    if not isinstance(resources, ResourceStorageCollection):
        # The owner keeps resources in YAML, which we can't add to.
        add_extra_js_url(hass, url)
    elif not (ours := await _async_ours(resources)):
        await resources.async_create_item({"res_type": "module", "url": url})
    elif ours[0]["url"] != url:
        await resources.async_update_item(ours[0]["id"], {"url": url})


async def async_remove_resource(hass: HomeAssistant) -> None:
    if LOVELACE_DATA not in hass.data:
        return
    resources = hass.data[LOVELACE_DATA].resources
    if not isinstance(resources, ResourceStorageCollection):
        remove_extra_js_url(hass, await _async_serve(hass))
        return
    for item in await _async_ours(resources):
        await resources.async_delete_item(item["id"])


async def _async_ours(resources: ResourceStorageCollection) -> list[dict[str, str]]:
    await resources.async_get_info()  # which loads them
    return [item for item in resources.async_items() if item["url"].startswith(_PREFIX)]


@singleton(_URL, async_=True)
async def _async_serve(hass: HomeAssistant) -> str:
    """Serve the files under a digest of them, so that browsers keep them until an update, and no longer."""
    folder = _PREFIX + await hass.async_add_executor_job(_digest)
    await hass.http.async_register_static_paths([StaticPathConfig(folder, str(_FILES))])
    return f"{folder}/cards.js"


def _digest() -> str:
    return hashlib.sha256(b"".join(file.read_bytes() for file in sorted(_FILES.rglob("*.js")))).hexdigest()[
        :12
    ]
