"""Measurements. `python -m benchmarks` times the product; the other modules score it."""
