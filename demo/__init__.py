"""A simulated home in a real Home Assistant, for the demo, the live tests and the benchmarks."""
