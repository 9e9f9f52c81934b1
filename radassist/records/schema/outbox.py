"""What is sent and received."""

FIRST: tuple[str, ...] = ()
