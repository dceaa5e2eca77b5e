"""The room's physics: air, structure and emitter, as three heat stores.

The air's heat capacity is the unit, and time is in hours. The equations are solved by their three modes,
whose sum is the air's temperature, so any step length is exact.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...arrays import Floats
from ...history.clock import HOUR
from .inputs import Direction
from .lag import lag
from .operation import Surroundings

_AIR, _STRUCTURE, _EMITTER = range(3)


@dataclass(frozen=True)
class Fabric:
    """Temperatures that go in or come out are times the direction's sign."""

    direction: Direction
    indoors: float  # °C of the rooms next door
    outdoors: float  # °C at which the output is stated
    coupling: float  # between air and structure
    storage: float  # the structure's capacity
    loss: float  # half from the air, half from the structure
    emitter_storage: float
    emitter_lag: float
    output: float  # at full load
    exposure: float  # the share of the loss that goes outdoors, rather than next door
    warmth: float  # K that steady gains add
    sun_on_air: float  # for each kW/m²
    sun_on_structure: float
    company: float
    compensation: float  # how the output grows for each kelvin of harsher weather, as a boiler's curve does

    @cached_property
    def _solution(self) -> tuple[Floats, Floats, Floats]:
        """Return the modes' rates, and their shares of each store's temperature and of heat put in it."""
        half, wall, emitter = self.loss / 2, self.coupling, self.emitter_storage / self.emitter_lag
        flows = np.array(
            [[half + wall + emitter, -wall, -emitter], [-wall, half + wall, 0], [-emitter, 0, emitter]]
        )
        root = np.sqrt([1, self.storage, self.emitter_storage])
        rates, shapes = np.linalg.eigh(flows / root / root[:, None])
        shares = (shapes * shapes[_AIR]).T
        return rates, shares * root, shares / root / rates[:, None]

    @property
    def rates(self) -> Floats:
        return self._solution[0]

    @property
    def by_load(self) -> Floats:
        """Where full load alone would take each mode in the end."""
        return np.asarray(self.output * self._solution[2][:, _EMITTER])

    def modes(self, air: float, structure: float, load: float) -> Floats:
        emitter = air + load * self.output * self.emitter_lag / self.emitter_storage
        return np.asarray(self._solution[1] @ np.array([air, structure, emitter]))

    def outlasting(self, edges: Floats) -> Floats:
        """Return the share of each period's heat that has yet to be felt when the last period ends."""
        to_go = (edges[-1] - (edges[:-1] + edges[1:]) / 2) / HOUR
        return np.asarray(np.exp(-np.outer(to_go, self.rates)) @ self.by_load / self.by_load.sum())

    def supply(self, outdoor: Floats) -> Floats:
        """Return what a load delivers in this weather, against the stated output."""
        return np.asarray(
            np.exp(self.compensation * self.direction * (self.outdoors - outdoor).clip(-15, 15))
        )

    def by_surroundings(self, around: Surroundings) -> Floats:
        """Return where each period's surroundings alone would take each mode (3, periods)."""
        outside = (
            self.loss / 2 * (self.indoors + self.exposure * (around.outdoor - self.indoors) + self.warmth)
        )
        air = outside + self.sun_on_air * around.sun + self.company * around.company
        heat = np.stack([air, outside + self.sun_on_structure * around.sun])
        return np.asarray(self.direction * self._solution[2][:, :_EMITTER] @ heat)

    def run(self, modes: Floats, load: Floats, around: Surroundings) -> tuple[Floats, Floats]:
        """Run through logged steps. Return each step's mean temperature, and the final modes."""
        goals = self.by_surroundings(around) + self.by_load[:, None] * (load * self.supply(around.outdoor))
        ends = lag(goals, self.rates, modes)
        edges = np.append(modes.sum(), ends.sum(axis=0))
        return (edges[:-1] + edges[1:]) / 2, ends[:, -1]

    def respond(self, modes: Floats, hours: Floats, around: Surroundings) -> tuple[Floats, Floats]:
        """Return the temperature as each period ends with no load, and what each period's load adds to each.

        `hours` holds the periods' edges, counted from when the modes were taken.
        """
        left = np.exp(-self.rates[:, None, None] * (hours[1:, None] - hours).clip(0))
        pulses = np.diff(left, axis=2)  # (mode, end of period, period of the cause)
        free = np.einsum("mec,mc->e", pulses, self.by_surroundings(around))
        free += modes @ np.exp(-np.outer(self.rates, hours[1:]))
        return free, np.tensordot(self.by_load, pulses, 1) * self.supply(around.outdoor)
