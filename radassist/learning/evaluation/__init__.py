"""Scoring a model through the same path that drafts a study in the app."""
