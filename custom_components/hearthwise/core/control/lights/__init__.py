"""A room's lights: learning how the household uses them, and deciding when and how brightly to run them."""
