"""Run a real Home Assistant on loopback, and talk to it."""

from .client import ApiError, Client, wait_for
from .process import Instance

__all__ = ["ApiError", "Client", "Instance", "wait_for"]
