"""Talking to a PACS and a RIS. Each protocol's library is loaded only by its own module."""

import logging

# These log queries and identifiers, so they never reach the root logger's handlers.
for _name in ("pynetdicom", "dicomweb_client", "urllib3"):
    logging.getLogger(_name).propagate = False
    logging.getLogger(_name).addHandler(logging.NullHandler())
