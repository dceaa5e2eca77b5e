"""A climate entity for each room that has a thermostat."""

from typing import Any, override

from homeassistant.components.climate import ClimateEntity, ClimateEntityDescription
from homeassistant.components.climate.const import (
    ATTR_HVAC_ACTION,
    ATTR_HVAC_MODE,
    ATTR_HVAC_MODES,
    ClimateEntityFeature,
    HVACAction,
    HVACMode,
)
from homeassistant.const import UnitOfTemperature
from homeassistant.core import HomeAssistant, State
from homeassistant.exceptions import ServiceValidationError
from homeassistant.helpers.entity_platform import AddConfigEntryEntitiesCallback

from .const import DOMAIN
from .core.control.climate.inputs import Direction
from .core.control.thermostat.report import leading
from .entity import HearthwiseEntity, async_add_gently
from .home.temperatures import shown_temperature
from .home.thermostats import is_available, setting_in, takes_mode
from .runtime.home import HearthwiseConfigEntry
from .runtime.room import Room
from .tasks.climate import ClimateTask

PARALLEL_UPDATES = 0

_DESCRIPTION = ClimateEntityDescription(key="climate", translation_key="climate")
_RESTING = (HVACAction.IDLE, HVACAction.OFF)


async def async_setup_entry(
    hass: HomeAssistant, entry: HearthwiseConfigEntry, async_add_entities: AddConfigEntryEntitiesCallback
) -> None:
    await async_add_gently(async_add_entities, map(RoomClimate, entry.runtime_data.room_tasks(ClimateTask)))


class RoomClimate(HearthwiseEntity[Room], ClimateEntity):
    """Its target is the household's wish, and setting it is a person's correction. It mirrors the modes."""

    _attr_name = None
    _unrecorded_attributes = frozenset({"thermostats"})

    def __init__(self, task: ClimateTask) -> None:
        super().__init__(task.scope, _DESCRIPTION)
        self.task = task
        self._controller = task.controller

    @property
    def _states(self) -> list[State]:
        return [
            state
            for state in map(self.hass.states.get, self.task.thermostats)
            if state and is_available(state)
        ]

    @property
    @override
    def available(self) -> bool:
        return bool(self._states)

    @property
    @override
    def temperature_unit(self) -> str:
        return self.hass.config.units.temperature_unit

    @property
    @override
    def supported_features(self) -> ClimateEntityFeature:
        features, modes = ClimateEntityFeature.TARGET_TEMPERATURE, self.hvac_modes
        if HVACMode.HEAT_COOL in modes or len(self._controller.room.setting) > 1:
            features |= ClimateEntityFeature.TARGET_TEMPERATURE_RANGE
        if HVACMode.OFF in modes:
            features |= ClimateEntityFeature.TURN_OFF | ClimateEntityFeature.TURN_ON
        return features

    @property
    @override
    def hvac_modes(self) -> list[HVACMode]:
        states = filter(None, map(self.hass.states.get, self.task.thermostats))
        offered = {mode for state in states for mode in state.attributes.get(ATTR_HVAC_MODES) or ()}
        return [mode for mode in HVACMode if mode in offered]

    @property
    @override
    def hvac_mode(self) -> HVACMode:
        modes = [HVACMode(state.state) for state in self._states if state.state in HVACMode]
        if HVACMode.HEAT in modes and HVACMode.COOL in modes:
            return HVACMode.HEAT_COOL
        return next((mode for mode in modes if mode is not HVACMode.OFF), HVACMode.OFF)

    @property
    @override
    def hvac_action(self) -> HVACAction | None:
        shown = [state.attributes.get(ATTR_HVAC_ACTION) for state in self._states]
        busiest_first = (*(action for action in HVACAction if action not in _RESTING), *_RESTING)
        return next((action for action in busiest_first if action in shown), None)

    @property
    @override
    def current_temperature(self) -> float | None:
        return shown_temperature(self.hass, self._controller.room.thermometer.temperature)

    @property
    @override
    def target_temperature(self) -> float | None:
        wish = self._controller.wish
        return shown_temperature(self.hass, leading(wish)) if len(wish) == 1 else None

    @property
    @override
    def target_temperature_low(self) -> float | None:
        return self._range_end(Direction.HEAT)

    @property
    @override
    def target_temperature_high(self) -> float | None:
        return self._range_end(Direction.COOL)

    # Home Assistant 2026.12 reads these names, and warns unless they are there. 2026.10 reads the others.
    native_temperature_unit = temperature_unit
    native_current_temperature = current_temperature
    native_target_temperature = target_temperature
    native_target_temperature_low = target_temperature_low
    native_target_temperature_high = target_temperature_high

    @property
    @override
    def target_temperature_step(self) -> float | None:
        return self._controller.room.dial.step

    @property
    @override
    def min_temp(self) -> float:
        return self._shown(self._controller.limits[0])

    @property
    @override
    def max_temp(self) -> float:
        return self._shown(self._controller.limits[1])

    @property
    @override
    def extra_state_attributes(self) -> dict[str, Any]:
        """`planned_temperature` is what the thermostats get, or would get outside Watch mode."""
        goal = self._controller.goal
        return {
            "planned_temperature": shown_temperature(self.hass, leading(goal.setting)),
            "thermostats": self.task.thermostats,
        }

    @override
    async def async_set_temperature(self, **kwargs: Any) -> None:
        if (mode := kwargs.get(ATTR_HVAC_MODE)) not in (None, self.hvac_mode):
            await self.async_handle_set_hvac_mode_service(mode)
        if not (ways := list(self._controller.room.setting)):
            raise self.refusal("not_heating_or_cooling")
        if not (wanted := setting_in(kwargs, ways, self._controller.room.dial)):
            raise self.refusal("needs_range" if len(ways) > 1 else "needs_one_temperature")
        await self.task.async_correct(wanted)

    @override
    async def async_set_hvac_mode(self, hvac_mode: HVACMode) -> None:
        if not self.scope.in_control:
            raise self.refusal("only_watching")
        await self.task.async_switch_mode(hvac_mode)

    @override
    async def async_turn_on(self) -> None:
        if self.hvac_mode is not HVACMode.OFF:
            return
        # A device may know its last mode, where Home Assistant would choose heating even in summer.
        if self.scope.in_control and all(takes_mode(state, None) for state in self._states):
            await self.task.async_switch_mode(None)
        else:
            await super().async_turn_on()

    def refusal(self, key: str, **details: str) -> ServiceValidationError:
        placeholders = {"room": self.scope.name, **details}
        return ServiceValidationError(
            translation_domain=DOMAIN, translation_key=key, translation_placeholders=placeholders
        )

    def _shown(self, celsius: float) -> float:
        return round(self.hass.config.units.temperature(celsius, UnitOfTemperature.CELSIUS), 1)

    def _range_end(self, way: Direction) -> float | None:
        wish = self._controller.wish
        return shown_temperature(self.hass, wish[way]) if len(wish) > 1 else None
