"""The integration's name, and the keys of its stored settings. Every setting is optional."""

import logging
from typing import Final

DOMAIN: Final = "hearthwise"
LOGGER: Final = logging.getLogger(__package__)
ROOM: Final = "room"

# The key of a room's mode entity, and its states.
MODE: Final = "mode"
WATCH: Final = "watch"
CONTROL: Final = "control"

# The home. Energy sources are lists of energy sensors, power sensors or statistic ids.
CONF_GRID_IMPORT: Final = "grid_import"
CONF_GRID_EXPORT: Final = "grid_export"
CONF_SOLAR: Final = "solar"
CONF_BATTERY_DISCHARGE: Final = "battery_discharge"
CONF_BATTERY_CHARGE: Final = "battery_charge"
CONF_WEATHER: Final = "weather"
CONF_OUTDOOR_TEMPERATURE: Final = "outdoor_temperature"
CONF_PEOPLE: Final = "people"  # a list
CONF_ALARM: Final = "alarm"
CONF_PRICE_ENTITIES: Final = "price_entities"  # a list
CONF_PRICE_SURCHARGE: Final = "price_surcharge"  # per kWh, added to the entities' prices
CONF_FLAT_PRICE: Final = "flat_price"  # per kWh; the off-peak price where a peak is set
CONF_PEAK_PRICE: Final = "peak_price"
CONF_PEAK_START: Final = "peak_start"  # "HH:MM:SS"
CONF_PEAK_END: Final = "peak_end"
CONF_PEAK_WEEKDAYS_ONLY: Final = "peak_weekdays_only"
CONF_GAS_PRICE: Final = "gas_price"  # per kWh
CONF_POWER_CAP: Final = "power_cap"  # kW

# A room.
CONF_AREA: Final = "area"
CONF_THERMOSTATS: Final = "thermostats"  # a list
CONF_LIGHTS: Final = "lights"  # a list of lights, switches and groups
CONF_HUMIDIFIERS: Final = "humidifiers"  # a list of humidifier entities and switches
CONF_DEHUMIDIFIERS: Final = "dehumidifiers"  # likewise
CONF_TEMPERATURE_SENSOR: Final = "temperature_sensor"
CONF_HUMIDITY_SENSOR: Final = "humidity_sensor"
CONF_ILLUMINANCE_SENSOR: Final = "illuminance_sensor"
CONF_MOTION_SENSORS: Final = "motion_sensors"  # a list
CONF_WINDOWS: Final = "windows"  # a list
CONF_POWER_SENSOR: Final = "power_sensor"  # of the heating or cooling
CONF_RATED_POWER: Final = "rated_power"  # kW
CONF_HEAT_SOURCE: Final = "heat_source"  # "electric", "heat_pump" or "gas"
CONF_MIN_TEMPERATURE: Final = "min_temperature"  # stored in °C, whatever the form shows
CONF_MAX_TEMPERATURE: Final = "max_temperature"
CONF_MIN_RUN: Final = "min_run"  # minutes, of the heating or cooling
CONF_MIN_REST: Final = "min_rest"
CONF_DAILY_CALLS: Final = "daily_calls"  # shared by all thermostats of the same integration
CONF_GLAZING: Final = "glazing"  # "single", "double" or "triple"

DEVICE_OPTIONS: Final = (CONF_THERMOSTATS, CONF_LIGHTS, CONF_HUMIDIFIERS, CONF_DEHUMIDIFIERS)
