"""Forecasts of energy use and of what the household wants."""
