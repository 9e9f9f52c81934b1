"""Keeping, moving and deleting what readers have signed."""
