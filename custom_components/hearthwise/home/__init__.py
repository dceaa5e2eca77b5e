"""Home Assistant in, plain values out."""
