"""The Learning menu: acceptance, import, export, backup and deletion."""
