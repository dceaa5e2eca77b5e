"""What a column or an entity holds, going by its name."""

import re
from functools import lru_cache
from unicodedata import normalize

from hearthwise.core.history.series import ENERGY, WEATHER, Kind

from .units import Unit, find_unit, squash

IMPORT, EXPORT, SOLAR = "import", "export", "solar"
CHARGE, DISCHARGE = "battery_charge", "battery_discharge"
BATTERY = "battery"  # in one column, so that the sign's meaning is unknown
APPLIANCE = "appliance"
IGNORE = "ignore"
FLOWS = (ENERGY, IMPORT, EXPORT, SOLAR, CHARGE, DISCHARGE, BATTERY, APPLIANCE)
SETTINGS = (Kind.WANTED_TEMPERATURE, Kind.WANTED_HUMIDITY)
STATES = (Kind.LIGHT, Kind.PRESENCE, Kind.ALARM)
ROLES = (*(role for role in FLOWS if role != BATTERY), *SETTINGS, *STATES, *WEATHER, Kind.MEASUREMENT, IGNORE)

POWER_WORDS = "power|load|demand|leistung|puissance|vermogen"
ENERGY_WORDS = "energy|energie|energia"
METER_WORDS = "meter|reading|cumulative|index|counter|register|zae?hlerstand|meterstand"
TOTAL_WORDS = "(?:sub)?totals?|totaal|sum|summe|somme|gesamt|average|max(?:imum)?|minimum"
TARIFF_WORDS = (
    r"[tl][1-4]|[12] 8 [1-4]|\w*tarif+|\w*tarief|rate|phase|mains? [abc]"
    "|day|night|on|off|mid|peak|offpeak|shoulder|high|low|hp|hc|ht|nt|dag|nacht|dal|normaal|piek|jour|nuit"
)
_USE_WORDS = "consum(?:ption|ed|o)|usage|used?|consommation|verbruik|(?:strom|energie)?verbrauch"
_AMOUNT_WORDS = f"{POWER_WORDS}|{ENERGY_WORDS}|{_USE_WORDS}"
_FILLER_WORDS = (
    r"total|home|house|household|whole|overall|mains?|electric(?:ity|al)?|elec|strom|active|global|net"
    r"|value|valeur|wert|waarde|volume|amount|quantity|average|avg|mean|hourly|interval|smart|current"
    r"|sensor|daily|today|p1|in|of|per|hour|de|en|gesamt|act|[abc]|\d+"
)
_NOT_ELECTRICITY = (
    "gas|water(?! heater)|factor|reactive|apparent|voltage|frequency|forecast|max|(?<![0-9] )min|limit"
    "|radiation|irradiance|co2|level|soc|capacity|prices?|prijs|prix|per kwh"
)
# These say nothing about the home, or only repeat its consumption.
_BOOKKEEPING = "costs?|kosten|compensation|eur|usd|gbp|pence|id|ean|code|serial|account|mpan|mprn|unnamed"
# 1.8.0 and 2.8.0 are the standard codes of a meter's two counters.
_DIRECTIONS = {
    EXPORT: "export(?:ed)?|inject(?:ion|ie)|return(?:ed)?|feed ?in|to grid|received"
    "|einspeis(?:ung|er)|teruglevering|2 8 [0-4]",
    SOLAR: "solar|pv|photovoltaics?|production|produced|generation|generated|gen|yield|erzeugung",
    IMPORT: "import(?:ed)?|offtake|grid|delivered|afname|levering|(?:netz)?bezug|soutirage|prelevement"
    "|1 8 [0-4]",
}
_WEATHER = {
    "temperature": "temp(?:erature?|eratuur)?|drybulb(?:temperature)?",
    "humidity": "(?:relative|rel)?humidity|rh|humidite|luftfeuchtigkeit",
    "dew_point": "dew(?:point)?(?:temp(?:erature)?)?|taupunkt",
    "condition": "conditions?|summary|icon|weather",
    "precipitation": "precip(?:itation)?(?:intensity)?|rain(?:fall)?|niederschlag",
    "pressure": "(?:sealevel|surface|barometric)?pressure(?:msl)?|luftdruck",
    "wind_speed": "wind(?:speed)?",
    "wind_bearing": "wind(?:bearing|dir(?:ection)?)",
    "cloud_coverage": "cloud(?:s|iness|cover(?:age)?)?",
}
_OUTDOORS = "outdoors?|outside|exterior|exterieure?|aussen|buiten"
_WANTED = "set ?point|target|wanted|desired|thermostat|set"
_PRESENCE = "move|movement|motion|presence|present|occupancy|occupied|pir|bewegung|beweging|mouvement"
_LIGHT = "lights?|lighting|lamps?|licht|lampe|lumiere"
_NOT_A_LIGHT = (
    "plug|socket|outlet|pump|heater|heating|boiler|fan|charger|charging|lock|tv|washer|dryer|dishwasher"
    "|valve|mode|enabled?|detection|auto|(?:de)?humidifier|disturb|updates?"
)


@lru_cache(maxsize=1024)
def words(name: str) -> str:
    """Return a name as plain words with spaces between them."""
    plain = re.sub("[\u0300-\u036f]", "", normalize("NFKD", name))
    spaced = re.sub(r"(?i)(kwh|kw\b)s?|(?-i:(?<=[a-z]{2})(?=[A-Z]))", r" \1", plain)
    return " ".join(re.findall(r"[^\W_]+", spaced.lower()))


def mentions(name: str, pattern: str) -> bool:
    return re.search(rf"\b(?:{pattern})\b", words(name)) is not None


def without(name: str, pattern: str) -> list[str]:
    """Return the name's words, less units and those that match."""
    return [word for word in words(name).split() if not re.fullmatch(pattern, word) and not find_unit(word)]


def unit_in(name: str) -> Unit | None:
    if (weather := _weather(name)) and weather[1]:
        return weather[1]
    for bracketed in re.findall(r"[(\[]([^()\[\]]*)[)\]]", name):
        if unit := find_unit(bracketed):
            return unit
    parts = words(name).split()
    unit = (len(parts) > 1 and find_unit("".join(parts[-2:]))) or find_unit("".join(parts[-1:]))
    # "Energy in" isn't in inches, nor "Power C" in Celsius.
    if unit and (unit.quantity not in ("depth", "temperature") or not mentions(name, _AMOUNT_WORDS)):
        return unit
    # Elsewhere in a name, single letters and words like "in" are seldom units.
    return next((find_unit(part) for part in parts if part in ("kwh", "wh", "kw", "mwh", "watts")), None)


def role_of(name: str, unit: Unit | None) -> str:
    if entity := re.fullmatch(r"([a-z_]+)\.([a-z0-9_]+)", name.lower()):
        if role := _role_of_entity(*entity.groups()):
            return role
        name = entity[2]
    if mentions(name, _BOOKKEEPING) and not mentions(name, "prices?"):
        return IGNORE
    if entity:
        return _flow(name, unit) or Kind.MEASUREMENT
    if weather := _weather(name):
        return weather[0]
    if flow := _flow(name, unit):
        return flow
    if mentions(name, f"{_WANTED}|^room temp(?:erature)? [0-9]+$"):
        return Kind.WANTED_HUMIDITY if mentions(name, "humidity|rh") else Kind.WANTED_TEMPERATURE
    for role, pattern in ((Kind.ALARM, "alarm|security"), (Kind.PRESENCE, _PRESENCE), (Kind.LIGHT, _LIGHT)):
        if mentions(name, pattern):
            return role
    return Kind.MEASUREMENT


def tells_flows_apart(label: str) -> bool:
    """Whether a text cell gives its row's unit, or says that it is something other than electricity used."""
    return mentions(label[:300], f"kwh?|wh|gas|water|{_DIRECTIONS[EXPORT]}|{_DIRECTIONS[SOLAR]}")


def _role_of_entity(domain: str, name: str) -> str | None:
    match domain:
        case "climate":
            return Kind.WANTED_TEMPERATURE
        case "humidifier":
            return Kind.WANTED_HUMIDITY
        case "alarm_control_panel":
            return Kind.ALARM
        case "person" | "device_tracker":
            return Kind.PRESENCE
        case "weather":
            return "condition"
        case "light" | "switch":
            lit = domain == "light" or mentions(name, _LIGHT) or not mentions(name, _NOT_A_LIGHT)
            return Kind.LIGHT if lit else Kind.MEASUREMENT
        case "binary_sensor" | "input_boolean" | "group":
            state = Kind.LIGHT if domain == "group" and mentions(name, _LIGHT) else Kind.MEASUREMENT
            return Kind.PRESENCE if mentions(name, _PRESENCE) else state
        case "sensor":
            weather = _weather(re.split(f"(?:{_OUTDOORS})_", name)[-1]) if mentions(name, _OUTDOORS) else None
            return weather[0] if weather else None
    return Kind.MEASUREMENT


def _weather(name: str) -> tuple[str, Unit | None] | None:
    text = re.sub(f"{_OUTDOORS}|^air|(?:2|10)m", "", squash(words(name)))
    for role, pattern in _WEATHER.items():
        if (match := re.fullmatch(f"(?:{pattern})(.*)", text)) and (not match[1] or find_unit(match[1])):
            return role, find_unit(match[1])
    return None


def _flow(name: str, unit: Unit | None) -> str | None:
    if (unit and not unit.is_flow) or mentions(name, _NOT_ELECTRICITY) or re.search("(?i)/ ?kwh", name):
        return None
    rest = without(name, f"{_AMOUNT_WORDS}|{METER_WORDS}|{TARIFF_WORDS}|{_FILLER_WORDS}")
    direction = next((role for role, pattern in _DIRECTIONS.items() if mentions(name, pattern)), None)
    bare = (direction and len(rest) == 1) or (not rest and mentions(name, "meter|reading|electricity"))
    if not (unit or bare or mentions(name, _AMOUNT_WORDS)):
        return None
    if mentions(name, "battery|batterie|batterij|akku|powerwall"):
        if mentions(name, "discharged?|discharging|out"):
            return DISCHARGE
        return CHARGE if mentions(name, "charged?|charging|in") else BATTERY
    return direction or (APPLIANCE if rest else IMPORT if mentions(name, "net") else ENERGY)
