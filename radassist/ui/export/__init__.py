"""Copying, printing and exporting from the window."""
