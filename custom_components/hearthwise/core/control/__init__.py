"""From forecasts to commands: plan, fuzzy controller, scheduler."""
