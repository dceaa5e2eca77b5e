"""Join what several files say about the same thing."""

from functools import reduce

from ..errors import UserError
from .consumption import side_by_side
from .roles import APPLIANCE, FLOWS
from .track import Track

_TELLING_OVERLAP = 6  # hours


def join_tracks(tracks: list[Track]) -> list[Track]:
    """Join the tracks that several files have under one name, such as a download for each month."""
    alike: dict[tuple[str, str], list[Track]] = {}
    for track in tracks:
        alike.setdefault((track.name, track.role), []).append(track)
    joined = []
    for same in alike.values():
        filled = sorted((track for track in same if len(track.values)), key=lambda track: track.starts[0])
        joined.append(reduce(_continue, filled) if filled else same[0])
    return joined


def _continue(first: Track, second: Track) -> Track:
    if first.role in FLOWS and first.role != APPLIANCE and _disagree(first, second):
        raise UserError(
            f"Two files give different values of {first.name!r} for the same hours. If they are different "
            "meters, give the columns different names and add them up with --energy."
        )
    return first.continued_by(second)


def _disagree(first: Track, second: Track) -> bool:
    both = side_by_side([[first], [second]])
    totals = abs(both.sum(axis=1))
    return bool(both.shape[1] >= _TELLING_OVERLAP and totals.min() < 0.9 * totals.max())
