"""Which of a file's flows make up the home's consumption."""

import pytest
from numpy.testing import assert_allclose

from .samples import USE, table

OTHER = USE[::-1]
DRAWN, FED = (USE - OTHER).clip(0), (OTHER - USE).clip(0)

FLOWS = {
    "equal phases": table("time,Phase A kWh,Phase B kWh,Phase C kWh", *[USE / 3] * 3),
    "equal registers": table("time,1.8.1 (kWh),1.8.2 (kWh)", USE / 2, USE / 2),
    "registers and their sum": table("time,1.8.0 kWh,1.8.1 kWh,1.8.2 kWh", USE, USE / 4, USE * 0.75),
    "a row for each code": table("time,Code,kWh", ["1.8.0"] * 72, USE) + table("", ["2.8.0"] * 72, OTHER),
    "running total beside it": table("time,Cumulative kWh,Usage kWh", USE.cumsum(), USE),
    "peak demand": table("time,Delivered kWh,Demand kW", USE, 2.5 * USE),
    "net beside import": table("time,Import kWh,Export kWh,Net kWh", USE, OTHER, USE - OTHER),
    "net and solar": table("time,Net kWh,Export kWh,Solar kWh", USE - OTHER, FED, OTHER),
    "signed power and solar": table("time,Power kW,Solar kW", USE - OTHER, OTHER),
    "signed power beside import": table(
        "time,Power kW,Import kWh,Export kWh,Solar kWh", USE - OTHER, DRAWN, FED, OTHER
    ),
    "export with a minus": table("time,Import kWh,Solar kWh,Export kWh", DRAWN, OTHER, -FED),
    "consumption with a minus": table("time,Consumption kWh", -USE),
}


@pytest.mark.parametrize("name", FLOWS)
def test_flows_add_up_to_the_consumption(files, name):
    assert_allclose(files.values(FLOWS[name]), USE, atol=1e-5)


@pytest.mark.parametrize(
    ("content", "cause", "options"),
    [
        (
            table("time,Meter 1 kWh,Meter 2 kWh", USE / 2, OTHER / 2),
            "could be any of",
            ["--energy", "Meter 1 kWh", "--energy", "Meter 2 kWh"],
        ),
        (
            table("time,Import kWh,Battery kWh", OTHER, OTHER - USE),
            "charging or discharging",
            ["--column", "Battery kWh=battery_charge"],
        ),
        (
            table("time,Import kWh,Power W", USE, 100 * OTHER),
            "only a part of the home",
            ["--column", "Power W=appliance"],
        ),
    ],
    ids=["meters that count as much", "battery in one column", "sub-meter"],
)
def test_unclear_flows_name_the_option_that_settles_them(files, content, cause, options):
    message = files.refusal(content)
    assert cause in message
    assert options[0] in message
    assert files.summary(content, options=options)["energy_kwh"] == pytest.approx(USE.sum())
