"""Read from a context whether we, a user or an automation stood behind it."""

from collections import OrderedDict

from homeassistant.core import Context, Event, HomeAssistant, callback

from ..core.control.authorship import Origin

_KEPT_CONTEXTS = 2048
_RUN_EVENTS = ("automation_triggered", "script_started")


class Origins:
    """Remembers recent contexts, because one that a timed automation made looks just like a device's."""

    def __init__(self, hass: HomeAssistant) -> None:
        self._known: OrderedDict[str, Origin] = OrderedDict()
        self._listeners = [hass.bus.async_listen(event, self._note_run) for event in _RUN_EVENTS]

    def stop(self) -> None:
        while self._listeners:
            self._listeners.pop()()

    def new_context(self) -> Context:
        context = Context()
        self._remember(context, Origin.US)
        return context

    def of(self, context: Context) -> Origin:
        if known := self._known.get(context.id):
            return known
        if context.user_id:
            return Origin.USER
        if context.parent_id:
            return self._known.get(context.parent_id, Origin.AUTOMATION)
        return Origin.DEVICE

    @callback
    def _note_run(self, event: Event) -> None:
        if not event.context.user_id:
            self._remember(event.context, Origin.AUTOMATION)

    def _remember(self, context: Context, origin: Origin) -> None:
        self._known[context.id] = origin
        if len(self._known) > _KEPT_CONTEXTS:
            self._known.popitem(last=False)
