"""What the past suggests about the next 24 hours. Each clue is a proposed change to a plain daily profile."""

from dataclasses import dataclass, replace

import numpy as np

from ...arrays import Floats
from ...history.series import Kind
from .analogues import next_hours
from .days import AGE, TINY, USUAL, Days, blur, fading, latest_hours, nearby, recency
from .likeness import Unlikeness
from .spread import Spread
from .weather import Weather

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


def gather_clues(
    days: Days,
    profile: Floats,
    spread: Spread,
    unlikeness: Unlikeness,
    alike: Floats,
    weather: Weather | None,
) -> list[Clue]:
    clues = [
        *_from_calendar(days, profile),
        *_from_latest_hours(days, profile, spread),
        *_from_like_days(days, profile, unlikeness, weather),
        *(_from_weather(days, profile, spread, weather) if weather else ()),
    ]
    if days.kind is Kind.ENERGY:
        analogue = days.usual + days.weighted(days.surprise[:, -alike.shape[1] :], alike, doubt=1e-3)
        return [*clues, Clue(analogue @ blur(1) - profile, energy=0.25)]
    return _with_next_hours(clues, days, profile, spread, unlikeness)


def _with_next_hours(
    clues: list[Clue], days: Days, profile: Floats, spread: Spread, unlikeness: Unlikeness
) -> list[Clue]:
    guess = profile + sum(clue.prior(days.kind) * clue.values for clue in clues)
    change, say = next_hours(days, guess, spread, unlikeness), 0.9 * fading(2.5)
    if days.kind.is_share:
        return [*clues, Clue(change * say, share=0.9)]
    # A setting holds so firmly that what is learned about the other clues must leave its first hours alone.
    later = [replace(clue, values=clue.values * (1 - say)) for clue in clues]
    return [*later, Clue((guess + change - profile) * say, setting=1)]


def _from_calendar(days: Days, profile: Floats) -> list[Clue]:
    # Against the days around it, so that a change of season isn't taken for a weekday's habit.
    around = nearby(4) @ days.surprise / ((days.day_known @ nearby(4))[:, :, None] + TINY)
    contrast = (days.surprise - around) * days.known
    weekday = days.average(contrast, _SAME_WEEKDAY, doubt=1)
    return [
        Clue(weekday, energy=0.1),
        Clue(weekday @ blur(1.5), energy=0.1),
        Clue(days.average(contrast, recency(28), other_type=0, doubt=1)),
        Clue(days.average(days.surprise, recency(3), other_type=0, doubt=0.1), setting=0.1),
        Clue(days.average(days.surprise, recency(1))),
        Clue(days.average(days.surprise, recency(28)), share=0.5),
        Clue(days.surprise[:, -1] @ blur(1.5), energy=0.1),
        Clue(profile @ blur(1) - profile, energy=0.2, share=0.5),
        Clue((profile @ blur(3) - profile) * days.novelty, energy=0.7, share=0.7),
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


def _from_like_days(days: Days, profile: Floats, unlike: Unlikeness, weather: Weather | None) -> list[Clue]:
    def sequel(weights: Floats, other_type: float) -> Floats:
        weights = weights / ((weights * days.day_known).max(axis=1, keepdims=True) + TINY)
        return days.average(days.surprise, weights, other_type, doubt=0.1) + days.usual - profile

    as_warm = weather.likeness if weather else 1
    return [
        Clue(sequel(np.exp(-4 * unlike.last_hour) * recency(28), 0.3), energy=0.1, setting=0.3, share=0.15),
        Clue(sequel(np.exp(-6 * unlike.last_day) * recency(5), 0.1), energy=0.05, setting=0.5, share=0.05),
        Clue(sequel(np.exp(-4 * unlike.last_day) * recency(56) * as_warm, 0.4), energy=0.1),
    ]


def _from_weather(days: Days, profile: Floats, spread: Spread, weather: Weather) -> list[Clue]:
    """The degrees of cooling beyond those that the profile already reflects."""
    weights = recency(10)[-weather.days :]
    cooling, surprise = weather.past_cooling, days.surprise[:, -weather.days :]
    response = weights @ (cooling * surprise) @ blur(2) / (weights @ cooling**2 @ blur(2) + 0.3)
    return [
        Clue(weather.cooling * profile, energy=0.05),
        Clue(weather.cooling * response, energy=0.1),
        Clue(weather.slow_cooling * spread.by_hour, energy=0.1),
    ]
