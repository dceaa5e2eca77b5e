"""Why a room's lamps stand as they do, or in Watch mode what we would do."""

from enum import StrEnum, auto

from .controller import Hold, LightController


class Reason(StrEnum):
    """Each has a sentence in the translations."""

    SWITCHED_OFF = auto()
    SET_BY_HAND = auto()
    LIT = auto()
    WAITING_TO_EMPTY = auto()
    NO_MOTION_SENSOR = auto()
    ARMED_AWAY = auto()
    LEARNING = auto()
    ENOUGH_DAYLIGHT = auto()
    NOT_USUAL = auto()
    READY = auto()


def reason_for(controller: LightController, now: float) -> Reason:
    learner, wish = controller.learner, controller.wish
    if learner.scene:
        if learner.moving is False:
            return Reason.WAITING_TO_EMPTY
        return Reason.SET_BY_HAND if controller.hold is Hold.LEVEL else Reason.LIT
    if learner.moving is None:
        return Reason.NO_MOTION_SENSOR
    if controller.hold:
        return Reason.SWITCHED_OFF
    if not controller.may_switch_on:
        return Reason.ARMED_AWAY
    if wish is None:
        return Reason.LEARNING
    if learner.daylight(now) >= wish.enough_daylight:
        return Reason.ENOUGH_DAYLIGHT
    return Reason.READY if controller.is_usual(now, arriving=True) else Reason.NOT_USUAL
