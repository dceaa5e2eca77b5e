"""The error that the command shows as one line, without a traceback."""


class UserError(Exception):
    """Something that the user can put right. The message names the cause and, where there is one, the fix."""
