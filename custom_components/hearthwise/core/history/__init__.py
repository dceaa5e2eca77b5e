"""What happened in a home, on regular grids."""
