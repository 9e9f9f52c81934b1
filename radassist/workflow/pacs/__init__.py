"""Studies from the hospital's systems, and reports back to them."""
