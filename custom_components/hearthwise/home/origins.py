"""Read from a context whether we, a user or an automation stood behind it."""

from collections import OrderedDict

from homeassistant.const import EVENT_CALL_SERVICE, HASSIO_USER_NAME
from homeassistant.core import Context, Event, HomeAssistant, callback

from ..core.control.authorship import Origin

_KEPT_CONTEXTS = 2048
_RUN_EVENTS = ("automation_triggered", "script_started")


class Origins:
    """Remembers recent contexts, because one that a timed automation made looks just like a device's."""

    def __init__(self, hass: HomeAssistant) -> None:
        self._known: OrderedDict[str, Origin] = OrderedDict()
        self._listeners = [hass.bus.async_listen(event, self._note_run) for event in _RUN_EVENTS]
        self._listeners.append(hass.bus.async_listen(EVENT_CALL_SERVICE, self._note_call))
        self._hass = hass
        self._apps: set[str] = set()

    async def async_load(self) -> None:
        """Node-RED and AppDaemon call as the Supervisor's user, whether for a button or for a timer."""
        users = await self._hass.auth.async_get_users()
        self._apps = {user.id for user in users if user.system_generated and user.name == HASSIO_USER_NAME}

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
            return Origin.DEVICE if context.user_id in self._apps else Origin.USER
        if context.parent_id:
            return self._known.get(context.parent_id, Origin.AUTOMATION)
        return Origin.DEVICE

    @callback
    def _note_run(self, event: Event) -> None:
        """A run that a user set off is the user's, and a script that carries out our call is ours."""
        context = event.context
        if not context.user_id and context.id not in self._known:
            by_user = self._known.get(context.parent_id or "") is Origin.USER
            self._remember(context, Origin.USER if by_user else Origin.AUTOMATION)

    @callback
    def _note_call(self, event: Event) -> None:
        if event.context.user_id and self.of(event.context) is Origin.USER:
            self._remember(event.context, Origin.USER)

    def _remember(self, context: Context, origin: Origin) -> None:
        self._known[context.id] = origin
        if len(self._known) > _KEPT_CONTEXTS:
            self._known.popitem(last=False)
