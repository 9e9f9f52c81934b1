"""What a user does: open, draft, sign, send. Also the Python API."""
