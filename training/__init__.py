"""The `hearthwise` command: read a home's history, train on it, forecast."""
