"""Home Assistant's REST and websocket APIs, as a browser or a script uses them."""

import itertools
import json
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import requests
from websockets.sync.client import connect


class ApiError(Exception):
    """Home Assistant refused a request."""


def wait_for[T](probe: Callable[[], T | None], what: str, timeout: float = 90) -> T:
    """Return the first true value that `probe` gives."""
    deadline = time.monotonic() + timeout
    while time.monotonic() < deadline:
        if found := probe():
            return found
        time.sleep(0.2)
    raise TimeoutError(f"Waited {timeout:.0f} s for {what}")


class Client:
    """One user's connection."""

    def __init__(self, url: str, token: str) -> None:
        self._url = url
        self._ids = itertools.count(1)
        self._http = requests.Session()
        self._http.trust_env = False  # no proxy between us and loopback
        self._http.headers["Authorization"] = f"Bearer {token}"
        address = url.replace("http", "ws", 1) + "/api/websocket"
        self._socket = connect(address, legacy=True, proxy=None, max_size=None, ping_interval=None)
        self._socket.recv()
        self._socket.send(json.dumps({"type": "auth", "access_token": token}))
        if (answer := json.loads(self._socket.recv()))["type"] != "auth_ok":
            raise ApiError(answer["message"])

    def close(self) -> None:
        self._socket.close()
        self._http.close()

    def rest(self, method: str, path: str, **options: Any) -> Any:
        response = self._http.request(method, f"{self._url}/api/{path}", timeout=120, **options)
        if not response.ok:
            raise ApiError(f"{method} {path}: {response.status_code} {response.text}")
        return response.json()

    def command(self, command: str, /, **fields: Any) -> Any:
        """Send a websocket command and return its result."""
        number = next(self._ids)
        self._socket.send(json.dumps({"id": number, "type": command, **fields}))
        while (answer := json.loads(self._socket.recv(timeout=900)))["id"] != number:
            pass
        if not answer["success"]:
            raise ApiError(f"{command}: {answer['error']['message']}")
        return answer["result"]

    def act(self, action: str, /, **data: Any) -> None:
        """Run an action, such as "light.turn_on"."""
        domain, name = action.split(".")
        self.command("call_service", domain=domain, service=name, service_data=data)

    def ask(self, action: str, /, **data: Any) -> Any:
        """Run an action and return its response."""
        domain, name = action.split(".")
        fields = {"domain": domain, "service": name, "service_data": data, "return_response": True}
        return self.command("call_service", **fields)["response"]

    def state(self, entity_id: str) -> Any:
        """Return an entity's state object, or None."""
        with suppress(ApiError):
            return self.rest("GET", f"states/{entity_id}")
        return None
