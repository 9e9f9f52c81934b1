"""Each module's `measure(scratch)` yields its figures."""
