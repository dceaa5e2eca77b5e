"""The home's trained model: checked against this home, stored, and replaced only by a good one."""

import asyncio
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING, Any
from zoneinfo import ZoneInfo

from homeassistant.exceptions import HomeAssistantError, ServiceValidationError
from homeassistant.util.file import write_utf8_file_atomic

from ..const import DOMAIN
from ..core.forecast.model_file import MAX_FILE_BYTES, Model, ModelError, read_model
from .catalogue import Key, Source, catalogue, name_sources
from .issues import set_issue
from .journal_keeper import data_folder
from .state_store import StateStore

if TYPE_CHECKING:
    from .home import Home

STORE_ID = "model"
_NAMES_SHOWN = 8


@dataclass(frozen=True)
class Installed:
    """A model, and the journal channel behind each series that it names."""

    model: Model
    bindings: Mapping[str, Key]

    def summary(self) -> dict[str, Any]:
        return {
            "targets": sorted(self.model.targets.keys() & self.bindings.keys()),
            "not_in_this_home": sorted(self.model.needs - self.bindings.keys()),
        }


def read_model_bytes(path: Path) -> bytes:
    """Read no more than it takes to know that a file is too large."""
    with path.open("rb") as file:
        return file.read(MAX_FILE_BYTES + 1)


class ModelSlot:
    """Holds one model, or none."""

    def __init__(self, home: "Home") -> None:
        self.installed: Installed | None = None
        self._home = home
        self._path = data_folder(home.hass) / "model.hearthwise"
        self._store = StateStore(home.hass, STORE_ID)
        self._lock = asyncio.Lock()

    async def async_load(self) -> None:
        hass = self._home.hass
        async with self._lock:
            stored = await self._store.async_load() or {}
            try:
                data = await hass.async_add_executor_job(read_model_bytes, self._path)
                installed, digest = await hass.async_add_executor_job(self._open, data, stored)
            except FileNotFoundError:
                return
            except (OSError, HomeAssistantError) as error:
                set_issue(hass, "model_unusable", {"detail": str(error)})
                return
            await self._async_use(installed, digest)

    async def async_install(self, data: bytes) -> Installed:
        """Raise a translated error, and change nothing, unless the model suits this home."""
        hass = self._home.hass
        async with self._lock:
            installed, digest = await hass.async_add_executor_job(self._open, data, {})
            try:
                await hass.async_add_executor_job(write_utf8_file_atomic, str(self._path), data, True, "wb")
            except HomeAssistantError as error:
                raise HomeAssistantError(
                    translation_domain=DOMAIN,
                    translation_key="model_not_saved",
                    translation_placeholders={"detail": str(error)},
                ) from error
            await self._async_use(installed, digest)
        await self._home.forecasts.async_refresh()
        return installed

    async def _async_use(self, installed: Installed, digest: str) -> None:
        self.installed = installed
        await self._store.async_save({"sha256": digest, "bindings": dict(installed.bindings)})
        set_issue(self._home.hass, "model_unusable", None)

    def _open(self, data: bytes, stored: Mapping[str, Any]) -> tuple[Installed, str]:
        try:
            model = read_model(data)
        except ModelError as error:
            raise _refusal(f"model_{error.reason}", detail=error.detail) from error
        digest, sources = sha256(data).hexdigest(), catalogue(self._home.scopes)
        # Entities may have been renamed since this very file was installed.
        known = stored["bindings"] if stored.get("sha256") == digest else {}
        bindings = _bind(model, sources, {name: (scope, channel) for name, (scope, channel) in known.items()})
        if not model.targets.keys() & bindings.keys():
            raise _refusal("model_other_home", targets=", ".join(sorted(model.targets)[:_NAMES_SHOWN]))
        _check_clock(model, self._home.place.time_zone)
        return Installed(model, bindings), digest


def _bind(model: Model, sources: Mapping[Key, Source], known: Mapping[str, Key]) -> dict[str, Key]:
    candidates = {name: key for key, source in sources.items() for name in source.names}
    candidates |= {name: key for key, name in name_sources(sources, {}).items()}
    candidates |= {name: key for name, key in known.items() if key in sources}
    bindings: dict[Key, str] = {}
    for name in sorted(model.needs & candidates.keys()):
        key = candidates[name]
        if name not in model.targets or model.targets[name].kind is sources[key].kind:
            bindings.setdefault(key, name)
    return {name: key for key, name in bindings.items()}


def _check_clock(model: Model, time_zone: str) -> None:
    """Compare clocks rather than names: a history file shows only its offsets from UTC."""
    moment = max(target.trained_until for target in model.targets.values())
    theirs, ours = (datetime.fromtimestamp(moment, ZoneInfo(zone)) for zone in (model.time_zone, time_zone))
    if theirs.utcoffset() != ours.utcoffset():
        raise _refusal("model_other_time_zone", model=model.time_zone, home=time_zone)


def _refusal(key: str, /, **placeholders: str) -> ServiceValidationError:
    return ServiceValidationError(
        translation_domain=DOMAIN, translation_key=key, translation_placeholders=placeholders
    )
