"""The one kind of error that users are meant to see."""


class RadAssistError(Exception):
    """Its message names the cause and is shown as it is, without a traceback."""
