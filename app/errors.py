"""The error that a person can put right."""


class UserError(Exception):
    """Bad input. The command line prints the message as one line, with no traceback."""
