"""Humidity: the wanted band, its safe limits, the room's moisture response and the plan."""
