"""Hearthwise."""
