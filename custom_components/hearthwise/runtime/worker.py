"""The one thread that plans and forecasts.

On Home Assistant's shared executor the jobs would land on many threads, each of which keeps the memory of its
largest job, and several could compete with the event loop at once.
"""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache

from homeassistant.const import EVENT_HOMEASSISTANT_CLOSE
from homeassistant.core import Event, HomeAssistant
from homeassistant.helpers.singleton import singleton
from threadpoolctl import ThreadpoolController

from ..const import DOMAIN


async def async_compute[*Arguments, T](
    hass: HomeAssistant, job: Callable[[*Arguments], T], *arguments: *Arguments
) -> T:
    # A quick job may be done before it is awaited, and its caller would then never yield.
    await asyncio.sleep(0)
    return await hass.loop.run_in_executor(_worker(hass), _on_one_core, job, *arguments)


def _on_one_core[*Arguments, T](job: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
    """Our matrices are small. BLAS would keep every core spinning, and finish no sooner."""
    with _libraries().limit(limits=1, user_api="blas"):
        return job(*arguments)


@cache
def _libraries() -> ThreadpoolController:
    return ThreadpoolController()


@singleton(f"{DOMAIN}_worker")
def _worker(hass: HomeAssistant) -> ThreadPoolExecutor:
    worker = ThreadPoolExecutor(1, DOMAIN)

    async def shut_down(_: Event) -> None:
        await hass.async_add_executor_job(worker.shutdown)

    hass.bus.async_listen_once(EVENT_HOMEASSISTANT_CLOSE, shut_down)
    return worker
