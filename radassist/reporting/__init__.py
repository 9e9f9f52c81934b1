"""The report as the reader edits it, and the checks before signing."""
