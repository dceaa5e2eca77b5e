"""The command's entry point."""

import sys
from collections.abc import Callable
from dataclasses import fields
from functools import wraps
from inspect import Parameter, signature
from io import TextIOWrapper
from typing import Any, NoReturn

import typer

from .commands.forecast import forecast
from .commands.inspect import inspect
from .commands.train import train
from .errors import UserError, printable
from .options import ReadOptions


def _fail(reason: str) -> NoReturn:
    print("Error:", printable(reason), file=sys.stderr)
    raise typer.Exit(1)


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
        except UserError as error:
            _fail(str(error))
        except OSError as error:
            _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error))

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
for _command in (inspect, train, forecast):
    app.command()(_as_command(_command))


def main() -> None:
    if isinstance(sys.stdout, TextIOWrapper):
        # Names from a file may hold letters that the terminal's encoding lacks.
        sys.stdout.reconfigure(errors="replace")
    app(prog_name="hearthwise")
