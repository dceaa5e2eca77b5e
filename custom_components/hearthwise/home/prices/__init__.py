"""The price of electricity, from a tariff or from another integration."""

from .source import PriceSource

__all__ = ["PriceSource"]
