"""Tuning a model on the signed reports of one site, and judging whether it got better."""
