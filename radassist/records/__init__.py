"""The worklist, the correction log and model versions, in SQLite."""
