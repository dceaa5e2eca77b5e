"""`hearthwise inspect`: show how the history was understood."""

import json
from typing import Annotated

import typer

from ..options import ReadOptions, Sources


def inspect(
    sources: Sources,
    options: ReadOptions,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Show what was understood: columns, units, step, time zone, gaps and totals."""
    from ..readers.reading import read
    from ..readers.summary import print_summary, summarise

    summary = summarise(read(sources, options))
    if as_json:
        print(json.dumps(summary, indent=2))
    else:
        print_summary(summary)
