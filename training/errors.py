"""The error that the command shows as one line, without a traceback."""


class UserError(Exception):
    """Something that the user can put right. The message names the cause and, where there is one, the fix."""


def printable(text: str) -> str:
    """Return one line of plain text, because what a file or a server says must not steer the terminal."""
    return "".join(letter if letter.isprintable() else " " for letter in text)
