"""The report editor, the findings and signing."""
