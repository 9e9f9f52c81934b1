"""What learning needs beside the reports."""

FIRST: tuple[str, ...] = ()
