"""One direction of one room: its wishes and its model, each relearned when due."""

import numpy as np

from ...history.clock import DAY, HOUR
from ...history.log import STEP, Author, Channel, Past
from ..outlook import Place
from .dial import owner_limits
from .diary import Diary
from .fitting import Fit, fit_room
from .inputs import Direction, Settings
from .room_model import RoomModel
from .wishes import Wishes, learn_wishes

_RELEARN_AFTER = 6 * HOUR
_REFIT_AFTER = 3 * DAY  # or once the Past has grown by a quarter


class Side:
    """Heating, or cooling."""

    def __init__(self, place: Place, direction: Direction, diary: Diary) -> None:
        self._place, self._direction, self.diary = place, direction, diary
        self.edition = 0  # of the wishes
        self._wishes: Wishes | None = None
        self._fit: Fit | None = None
        self._recorded_at = self._fitted_at = 0
        self._recorded_steps = self._fitted_steps = 0

    def wishes(self, settings: Settings) -> Wishes:
        if self._wishes is None:
            self._wishes = learn_wishes(
                self.diary, self._direction, self._place.time_zone, owner_limits(settings)
            )
        return self._wishes

    def reconsider(self, refit: bool = False) -> None:
        """Drop what was derived from the diary or the settings."""
        self._wishes = None
        self.edition += 1
        if refit:
            self._fit, self._fitted_at = None, 0

    def record(self, now: float, past: Past, setpoint: float) -> None:
        """Copy new evidence to the diary, if any is due."""
        new = slice(max((self._recorded_at - past.start) // STEP, 0), None)
        due = (
            abs(past.end - self._recorded_at) >= _RELEARN_AFTER
            or past.steps > 1.25 * self._recorded_steps
            or bool(np.isfinite(past[self._direction.correction][new]).any())
        )
        if due:
            self._recorded_at, self._recorded_steps = past.end, past.steps
            self.diary.record(past, self._direction, self._place.time_zone)
        if not self.diary.days and not (past[Channel.SETPOINT_AUTHOR][-DAY // STEP :] == Author.US).any():
            self.diary.begin(now, setpoint, self._place.time_zone)
            due = True
        if due:
            self.reconsider()

    def model(self, past: Past, settings: Settings) -> RoomModel | None:
        """Return the room model, up to date, if it predicts well enough."""
        due = abs(past.end - self._fitted_at) >= (_REFIT_AFTER if self._fit else _RELEARN_AFTER)
        if due or past.steps > 1.25 * self._fitted_steps:
            self._fitted_at, self._fitted_steps = past.end, past.steps
            self._fit = fit_room(past, self._place, self._direction, settings, self._fit)
        if self._fit is None or not self._fit.model.trusted:
            return None
        self._fit.model.follow(past)
        return self._fit.model
