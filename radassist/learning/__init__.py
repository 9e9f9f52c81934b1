"""Data sets, networks, training and evaluation. Training needs the `train` extra."""
