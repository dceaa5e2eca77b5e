"""Forecasting and control, free of Home Assistant. Units are °C and kWh; times are UTC epoch seconds."""
