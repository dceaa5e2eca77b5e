"""Building blocks of the forms. A form shows its fields in sections, and stores them flat."""

from collections.abc import Mapping
from typing import Any

import probatio
from homeassistant.data_entry_flow import section
from homeassistant.helpers import selector

type Fields = Mapping[str, selector.Selector[Any]]
type Sections = Mapping[str, Fields]


def entities(*kinds: str, multiple: bool = False, exclude: list[str]) -> selector.Selector[Any]:
    """Pick from kinds of the form "domain" or "domain.device_class"."""
    filters = [dict(zip(("domain", "device_class"), kind.split("."), strict=False)) for kind in kinds]
    return selector.selector(
        {"entity": {"filter": filters, "multiple": multiple, "exclude_entities": exclude}}
    )


def number(lowest: float, highest: float, unit: str, step: float | str = "any") -> selector.Selector[Any]:
    limits = {"min": lowest, "max": highest, "step": step}
    return selector.selector({"number": limits | {"unit_of_measurement": unit, "mode": "box"}})


def choice(key: str, *options: str) -> selector.Selector[Any]:
    return selector.selector(
        {"select": {"options": list(options), "translation_key": key, "mode": "dropdown"}}
    )


def form(sections: Sections, values: Mapping[str, Any], *, opened: tuple[str, ...]) -> probatio.Schema:
    """Return a schema in which every field may be left out. A section that holds values starts open."""

    def schema(fields: Fields) -> probatio.Schema:
        return probatio.Schema(
            {
                probatio.Optional(key, description={"suggested_value": values.get(key)}): field
                for key, field in fields.items()
            }
        )

    return probatio.Schema(
        {
            probatio.Optional(name): section(
                schema(fields), {"collapsed": name not in opened and not any(map(values.get, fields))}
            )
            for name, fields in sections.items()
        }
    )


def flattened(sections: Sections, user_input: Mapping[str, Any]) -> dict[str, Any]:
    return {
        key: value
        for name in sections
        for key, value in user_input.get(name, {}).items()
        if value not in (None, "", [])
    }
