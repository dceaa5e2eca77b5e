"""Least squares within bounds, for a few parameters. Importing scipy.optimize for it would cost 11 MB."""

from collections.abc import Callable

import numpy as np

from ..arrays import Floats

_NUDGE = 1e-6
_SETTLED = 2e-3  # a smaller relative gain ends the fit
_DAMPINGS = 4.0 ** np.arange(10)


def bounded_minimum(curvature: Floats, pull: Floats, low: Floats | float, high: Floats | float) -> Floats:
    """Minimise `x @ curvature @ x / 2 − pull @ x`, by the active-set method. The curvature is positive."""
    x, held = np.zeros(len(pull)).clip(low, high), np.zeros(len(pull), bool)
    for _ in range(10 * len(x)):
        move = np.zeros(len(x))
        move[~held] = np.linalg.solve(curvature[np.ix_(~held, ~held)], (pull - curvature @ x)[~held])
        bound = np.where(move > 0, high, low)
        reach = np.divide(bound - x, move, out=np.full(len(x), np.inf), where=move != 0)
        first = reach.argmin()
        x = (x + min(reach[first], 1) * move).clip(low, high)
        if reach[first] < 1:
            x[first], held[first] = bound[first], True
            continue
        inward = held * np.where(x <= low, 1, -1) * (pull - curvature @ x)
        if inward.max() <= 1e-12 * np.abs(pull).max():
            break
        held[inward.argmax()] = False
    return x


def least_squares(
    residuals: Callable[[Floats], Floats], start: Floats, low: Floats, high: Floats, scale: Floats, steps: int
) -> tuple[float, Floats]:
    """Return the least sum of squares that Levenberg–Marquardt finds, and its parameters.

    `scale` is a large change for each parameter.
    """
    x, errors, damping = start, residuals(start), 1.0
    for _ in range(steps):
        slopes = np.stack([residuals(x + nudge) - errors for nudge in np.diag(_NUDGE * scale)]) / _NUDGE
        curvature, pull, cost = slopes @ slopes.T, -slopes @ errors, errors @ errors
        for tried in damping * _DAMPINGS:
            damped = curvature + tried * np.eye(len(x))
            moved = x + scale * bounded_minimum(damped, pull, (low - x) / scale, (high - x) / scale)
            if (new := residuals(moved)) @ new < cost:
                x, errors, damping = moved, new, tried / 4
                break
        if errors @ errors > (1 - _SETTLED) * cost:
            break
    return float(errors @ errors), x
