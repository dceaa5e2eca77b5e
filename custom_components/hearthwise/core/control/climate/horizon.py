"""All that is expected of the next 24 hours, whatever we do. Temperatures are times the direction's sign."""

from dataclasses import dataclass, replace

import numpy as np

from ...arrays import Floats
from ...history.clock import DAY, HOUR, MINUTE
from ...history.log import Channel, Past
from ..ahead import ahead
from ..outlook import Outlook, Place
from ..presence import Presence
from ..prices import prices, usual_price
from ..states import State
from ..sun import irradiance
from .comfort import Comfort
from .inputs import Direction, HeatSource, Moment, Reading, Settings
from .operation import Surroundings, mild_outdoors

QUARTER = 15 * MINUTE

_FORECAST_BIAS_FADES = 8 * HOUR


@dataclass(frozen=True)
class Tariff:
    """The price of the device's fuel."""

    price: Floats  # in each period
    usual: float
    known: bool  # if not, the price is 1 throughout


@dataclass(frozen=True)
class Horizon:
    """Comfort and chances stand at the edges. The rest are means over the periods between them."""

    edges: Floats
    chances: Floats  # (State, edges)
    comfort: Comfort
    tariff: Tariff
    surroundings: Surroundings

    def likeliest(self, by_state: Floats) -> Floats:
        """Pick from (State, edges) by the likeliest state."""
        return np.asarray(by_state[self.chances.argmax(axis=0), np.arange(len(self.edges))])

    @property
    def home(self) -> Floats:
        return np.asarray(1 - self.chances[State.AWAY])


def periods(now: float) -> Floats:
    """Return edges on the clock: quarter-hours for two hours, half-hours to six, and then whole hours."""
    quarters = (now + 2 * MINUTE) // QUARTER * QUARTER + QUARTER * np.arange(1, (DAY + HOUR) // QUARTER + 1)
    length = np.select([quarters <= now + 2 * HOUR, quarters <= now + 6 * HOUR], [QUARTER, 2 * QUARTER], HOUR)
    edges = np.append(now, quarters[quarters % length == 0])
    return edges[: np.searchsorted(edges, now + DAY) + 1]


def look_ahead(
    moment: Moment,
    place: Place,
    settings: Settings,
    direction: Direction,
    edges: Floats,
    presence: Presence,
    comfort: Comfort,
) -> Horizon:
    """Gather the forecasts. Without prediction, all is expected to stay as it is now."""
    chances, company = presence.states, presence.occupied[1:] * (moment.reading.motion is not None)
    fuel = tariff(moment.outlook, moment.past, edges, place, settings, direction)
    outdoor, sun = weather(moment.outlook, moment.past, edges, place, moment.reading, direction)
    if not settings.prediction:
        forecasts = chances, fuel.price, outdoor, sun, company
        chances, price, outdoor, sun, company = (
            np.broadcast_to(one[..., :1], one.shape) for one in forecasts
        )
        fuel = replace(fuel, price=price)
    return Horizon(edges, chances, comfort, fuel, Surroundings(outdoor, sun, company))


def tariff(
    outlook: Outlook, past: Past, edges: Floats, place: Place, settings: Settings, direction: Direction
) -> Tariff:
    if direction is Direction.HEAT and settings.source is HeatSource.GAS:
        price = outlook.gas_price or 1.0
        return Tariff(np.full(len(edges) - 1, price), abs(price), bool(outlook.gas_price))
    usual = usual_price(outlook, past)
    return Tariff(prices(outlook, past, edges, place.time_zone), usual or 1.0, usual is not None)


def weather(
    outlook: Outlook, past: Past, edges: Floats, place: Place, reading: Reading, direction: Direction
) -> tuple[Floats, Floats]:
    """Return the outdoor temperature and the sun (kW/m²) in each period."""
    measured, middles = reading.outdoor_temperature, (edges[:-1] + edges[1:]) / 2
    default = mild_outdoors(direction) if measured is None else measured
    outdoor = ahead(outlook.temperature, past, Channel.OUTDOOR_TEMPERATURE, edges, place.time_zone, default)
    if measured is not None:
        # The model learned from this thermometer, not from the forecast.
        outdoor += (measured - outdoor[0]) * np.exp((edges[0] - middles) / _FORECAST_BIAS_FADES)
    cloud = ahead(outlook.cloud_coverage, past, Channel.CLOUD_COVERAGE, edges, place.time_zone, np.nan)
    return outdoor, irradiance(place, middles, cloud) / 1000
