"""Tuning the model to the site, and choosing among its versions."""
