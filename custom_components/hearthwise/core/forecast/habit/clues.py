"""What the past suggests about the next 24 hours. Each clue is a proposed change to a plain daily profile."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Floats
from ...history.series import Kind
from .days import AGE, DAYS, TINY, USUAL, Days, blur, fading, latest_hours, recency
from .spread import Spread
from .weather import Weather

_NEARBY_DAYS = np.exp(-0.5 * ((AGE[:, None] - AGE) / 4) ** 2)
_SAME_WEEKDAY = recency(56) * (AGE % 7 == 0)


@dataclass(frozen=True)
class Clue:
    """`values` broadcast to (origins, 24). The rest is how far to follow them in a home that is new to us."""

    values: Floats
    energy: float = 0
    setting: float = 0
    share: float = 0

    def prior(self, kind: Kind) -> float:
        return self.energy if kind is Kind.ENERGY else self.share if kind.is_share else self.setting


def daily_profile(days: Days) -> Floats:
    return days.usual + days.average(days.surprise, USUAL, other_type=0.5, doubt=0.01)


def gather_clues(days: Days, profile: Floats, spread: Spread, weather: Weather) -> list[Clue]:
    return [
        *_from_calendar(days, profile),
        *_from_latest_hours(days, profile, spread),
        *_from_like_days(days, profile, weather),
        *_from_weather(days, profile, spread, weather),
    ]


def _from_calendar(days: Days, profile: Floats) -> list[Clue]:
    # Against the days around it, so that a change of season isn't taken for a weekday's habit.
    nearby = _NEARBY_DAYS @ days.surprise / ((days.day_known @ _NEARBY_DAYS)[:, :, None] + TINY)
    contrast = (days.surprise - nearby) * days.known
    weekday = days.average(contrast, _SAME_WEEKDAY, doubt=1)
    vague = profile @ blur(3) - profile
    return [
        Clue(weekday, energy=0.1),
        Clue(weekday @ blur(1.5), energy=0.1),
        Clue(days.average(contrast, recency(28), other_type=0, doubt=1)),
        Clue(days.average(days.surprise, recency(3), other_type=0, doubt=0.1), setting=0.1),
        Clue(days.average(days.surprise, recency(1))),
        Clue(days.average(days.surprise, recency(28))),
        Clue(days.surprise[:, -1] @ blur(1.5), energy=0.1),
        Clue(profile @ blur(1) - profile, energy=0.2, share=0.4),
        Clue(vague / (0.5 + days.day_known.sum(axis=1, keepdims=True) / 2), energy=0.7, share=0.7),
    ]


def _from_latest_hours(days: Days, profile: Floats, spread: Spread) -> list[Clue]:
    today, stay = days.surprise[:, -1], days.latest - profile
    stay = stay * days.known[:, -1, -1:]
    moves = np.abs(np.diff(days.values[:, -1], append=days.latest)) @ latest_hours(8)
    stillness = np.exp(-3 * moves[:, None] / spread.overall)
    return [
        Clue(stay * fading(0.7), setting=0.2, share=0.3),
        Clue(stay * fading(3), energy=0.15, setting=0.1),
        Clue(stay * stillness, setting=0.1),
        Clue((days.latest - days.usual[:, -1:]) * fading(2), energy=0.1, setting=0.1),
        Clue((today @ latest_hours(8))[:, None], energy=0.05),
        Clue((today / spread.by_hour).mean(axis=1, keepdims=True) * spread.by_hour, energy=0.1),
    ]


def _from_like_days(days: Days, profile: Floats, weather: Weather) -> list[Clue]:
    """What followed on the days that had gone like this one: an empty house, a day at home, a heat wave."""
    soften = (lambda kwh: np.sqrt(kwh.clip(0))) if days.kind is Kind.ENERGY else np.asarray
    values, closing = soften(days.values), soften(days.closing)
    gaps, closing_gap = (values[:, :-1] - values[:, -1:]) ** 2, (closing[:, :-1] - closing[:, -1:]) ** 2
    usable = days.day_known[:, :-1] * days.day_known[:, 1:]
    typical = usable * recency(21)[1:]
    typical /= typical.sum(axis=1, keepdims=True) + TINY

    def sequel(gap: Floats, sharpness: float, trust: Floats, other_type: float) -> Floats:
        relative = gap / ((gap * typical).sum(axis=1, keepdims=True) + TINY)
        weights = np.zeros((len(gap), DAYS))
        weights[:, 1:] = np.exp(-sharpness * relative) * usable * trust[..., 1:]
        weights /= weights.max(axis=1, keepdims=True) + TINY
        return days.average(days.surprise, weights, other_type, doubt=0.1) + days.usual - profile

    now = (gaps @ latest_hours(1) + closing_gap) / 2
    today = 0.7 * gaps @ latest_hours(10) + 0.3 * closing_gap
    return [
        Clue(sequel(now, 4, recency(28), 0.3), energy=0.1, setting=0.3, share=0.05),
        Clue(sequel(today, 6, recency(5), 0.1), energy=0.05, setting=0.4, share=0.05),
        Clue(sequel(today, 4, recency(56) * weather.likeness, 0.4), energy=0.15),
    ]


def _from_weather(days: Days, profile: Floats, spread: Spread, weather: Weather) -> list[Clue]:
    """The degrees of cooling and heating beyond those that the profile already reflects."""
    weights = recency(10)[-weather.days :]
    cooling, surprise = weather.past_cooling, days.surprise[:, -weather.days :]
    response = weights @ (cooling * surprise) @ blur(2) / (weights @ cooling**2 @ blur(2) + 0.3)
    return [
        Clue(weather.cooling * profile),
        Clue(weather.cooling * response, energy=0.1),
        Clue(weather.heating * profile),
        Clue(weather.slow_cooling * spread.by_hour),
        Clue(weather.slow_heating * spread.by_hour),
    ]
