"""The command's entry point."""

import sys
from collections.abc import Callable
from dataclasses import fields
from functools import wraps
from importlib import import_module
from importlib.util import find_spec
from inspect import Parameter, signature
from io import TextIOWrapper
from typing import Any

import typer

from .errors import UserError
from .options import ReadOptions

COMMANDS = ("inspect", "train", "forecast")


def _as_command(function: Callable[..., None]) -> Callable[..., None]:
    """Spread the function's ReadOptions into single options, and show its user errors as one line."""
    own = signature(function, eval_str=True).parameters
    bundle = next(name for name, parameter in own.items() if parameter.annotation is ReadOptions)
    shared = [
        Parameter(field.name, Parameter.KEYWORD_ONLY, default=field.default, annotation=field.type)
        for field in fields(ReadOptions)
    ]
    parameters = [*(parameter for name, parameter in own.items() if name != bundle), *shared]

    @wraps(function)
    def command(**given: Any) -> None:
        options = ReadOptions(**{parameter.name: given.pop(parameter.name) for parameter in shared})
        try:
            function(**given, **{bundle: options})
        except BrokenPipeError:
            raise  # Typer ends quietly when the reader of a pipe has had enough.
        except (UserError, OSError) as error:
            about_file = isinstance(error, OSError) and error.filename
            reason = f"{error.filename}: {error.strerror}" if about_file else str(error)  # type: ignore[union-attr]
            print("Error:", *reason.splitlines(), file=sys.stderr)
            raise typer.Exit(1) from None

    command.__signature__ = signature(function).replace(parameters=parameters)  # type: ignore[attr-defined]
    command.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return command


app = typer.Typer(
    help="Read a home's history, train forecasting models on it, and try them out.",
    no_args_is_help=True,
    add_completion=False,
    # A traceback with local variables could show an access token.
    pretty_exceptions_enable=False,
)
app.callback()(lambda: None)
for _name in COMMANDS:
    if find_spec(f"{__package__}.commands.{_name}"):
        app.command(_name)(_as_command(getattr(import_module(f".commands.{_name}", __package__), _name)))


def main() -> None:
    if isinstance(sys.stdout, TextIOWrapper):
        # Names from a file may hold letters that the terminal's encoding lacks.
        sys.stdout.reconfigure(errors="replace")
    app(prog_name="hearthwise")
