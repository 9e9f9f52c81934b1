"""From files to studies to pixels."""
