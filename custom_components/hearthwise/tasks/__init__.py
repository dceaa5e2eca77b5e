"""The jobs that the home and its rooms do."""
