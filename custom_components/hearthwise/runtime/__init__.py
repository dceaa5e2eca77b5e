"""The running integration: the home, its rooms, and what they record and forecast."""
