"""The arguments and options that every command which reads history shares."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Annotated, Any

import typer

Sources = Annotated[
    list[str],
    typer.Argument(
        metavar="HISTORY",
        help="CSV or xlsx files, downloads from Home Assistant, or the address of a running one.",
        show_default=False,
    ),
]


class DateOrder(StrEnum):
    DMY = "dmy"
    MDY = "mdy"
    YMD = "ymd"


class Stamps(StrEnum):
    START = "start"
    END = "end"


class Readings(StrEnum):
    CUMULATIVE = "cumulative"
    INTERVAL = "interval"


class DecimalMark(StrEnum):
    POINT = "point"
    COMMA = "comma"


def _option(name: str, text: str, metavar: str | None = None) -> Any:
    return typer.Option(name, help=text, metavar=metavar, rich_help_panel="Reading", show_default=False)


@dataclass(frozen=True)
class ReadOptions:
    """What a file may leave open. A command's parameter of this type becomes one option for each field."""

    time_zone: Annotated[
        str | None, _option("--time-zone", "The home's time zone, such as Europe/Berlin.", "ZONE")
    ] = None
    file_zone: Annotated[
        str | None,
        _option("--file-zone", "The zone of a table's times if it isn't the home's, such as UTC+1.", "ZONE"),
    ] = None
    energy: Annotated[
        list[str] | None,
        _option("--energy", "The column or entity with the home's consumption. Several add up.", "NAME"),
    ] = None
    columns: Annotated[
        list[str] | None,
        _option("--column", "What a column or entity holds, such as 'PV=solar' or 'T2=ignore'.", "NAME=ROLE"),
    ] = None
    units: Annotated[
        list[str] | None,
        _option("--unit", "A column's or entity's unit, such as 'Power=kW'.", "NAME=UNIT"),
    ] = None
    readings: Annotated[
        Readings | None, _option("--readings", "Whether kWh are a meter's running total or each interval's.")
    ] = None
    date_order: Annotated[
        DateOrder | None, _option("--date-order", "The order of day, month and year in dates.")
    ] = None
    stamps: Annotated[
        Stamps | None, _option("--stamps", "Whether a row's time is the start or the end of its interval.")
    ] = None
    decimal: Annotated[DecimalMark | None, _option("--decimal", "The decimal mark in numbers.")] = None
    sheet: Annotated[str | None, _option("--sheet", "The sheet of a workbook to read.", "NAME")] = None
