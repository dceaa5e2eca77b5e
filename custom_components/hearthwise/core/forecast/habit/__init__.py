"""The habit model: forecasts that need no training."""

from .model import LOOKBACK_DAYS, MAX_HOURS, Fits, habit_forecasts

__all__ = ["LOOKBACK_DAYS", "MAX_HOURS", "Fits", "habit_forecasts"]
