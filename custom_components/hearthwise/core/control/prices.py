"""What a kWh will cost over a planner's horizon."""

import numpy as np

from ..arrays import Floats, Integers
from ..history.clock import WEEK
from ..history.log import STEP, Channel, Past
from .ahead import ahead
from .outlook import Outlook


def prices(outlook: Outlook, past: Past, edges: Floats | Integers, time_zone: str) -> Floats:
    """Return the price of electricity in each period between `edges`. It is 1 throughout if none is known."""
    return ahead(outlook.price, past, Channel.PRICE, edges, time_zone, default=1.0)


def usual_price(outlook: Outlook, past: Past) -> float | None:
    """Return the size of an ordinary price, to weigh comfort against in any currency. It is above zero."""
    seen = past[Channel.PRICE][-2 * WEEK // STEP :]
    if outlook.price is not None:
        seen = np.append(seen, outlook.price.values)
    seen = seen[np.isfinite(seen)]
    return max(float(np.abs(seen).mean()), 1e-6) if len(seen) else None
