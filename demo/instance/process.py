"""The `hass` process."""

import json
import os
import re
import signal
import socket
import subprocess
import sys
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, Self

from websockets.exceptions import WebSocketException

from . import folder as files
from .client import ApiError, Client, wait_for

INTEGRATION = Path(__file__).parents[2] / "custom_components" / "hearthwise"
_LAUNCH = Path(__file__).with_name("launch.py")
_BASICS: dict[str, Any] = {
    "energy": {},
    "history": {},
    "recorder": {},
    "sun": {},
    # These report missing camera programs, which nothing here uses.
    "logger": {"logs": {"haffmpeg": "critical", "homeassistant.components.camera": "critical"}},
}


class Instance:
    """A Home Assistant in `folder`, which runs inside a `with` block."""

    client: Client

    def __init__(
        self,
        folder: Path,
        configuration: Mapping[str, Any] | None = None,
        *,
        port: int = 0,
        python: Path = Path(sys.executable),
    ) -> None:
        self.folder = folder
        self._python = python
        self._port = _free_port(port)
        self.url = f"http://127.0.0.1:{self._port}"
        (folder / "custom_components").mkdir(mode=0o700, parents=True, exist_ok=True)
        folder.chmod(0o700)  # it holds the tokens
        files.write_server(folder, self._port)
        self.token, self.guest_token = files.write_users(folder)
        self._entrance = files.write_entrance(folder, self.token)
        (folder / "configuration.yaml").write_text(json.dumps({**_BASICS, **(configuration or {})}, indent=2))

    def link_component(self, component: Path = INTEGRATION) -> None:
        (self.folder / "custom_components" / component.name).symlink_to(component)

    def address(self, path: str = "") -> str:
        """Return an address that signs the owner in and opens `path`."""
        return f"{self.url}{self._entrance}#{path}"

    @property
    def pid(self) -> int:
        return self._process.pid

    @property
    def log(self) -> str:
        return (self.folder / "output.log").read_text()

    def complaints(self, about: str = "hearthwise") -> list[str]:
        """Return the log's warnings and errors that mention `about`, blocking calls among them."""
        log = self.log.replace(str(self.folder), "").replace(sys.prefix, "")
        return [
            record
            for record in re.split(r"\n(?=\d{4}-\d\d-\d\d )", log)
            if re.match(r"\S+ \S+ (WARNING|ERROR|CRITICAL)", record)
            and about in record
            and "We found a custom integration" not in record
        ]

    def start(self) -> None:
        network = "isolated" if _can_isolate() else "open"
        hass = [self._python, "-P", "-m", "homeassistant", "--skip-pip", "--log-no-color", "-c", self.folder]
        with (self.folder / "output.log").open("a") as output:
            self._process = subprocess.Popen(
                [sys.executable, "-I", _LAUNCH, str(self._port), network, *hass],
                cwd=self.folder,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,  # Ctrl-C reaches only us, and we stop it in good order
            )
        try:
            self.client = wait_for(self._connect, "Home Assistant to start", timeout=300)
        except BaseException:
            self.stop()
            raise

    def stop(self) -> None:
        if hasattr(self, "client"):
            self.client.close()
        try:
            self._process.terminate()
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(60)
        finally:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self.pid, signal.SIGKILL)
            self._process.wait()

    def wait(self) -> int:
        """Wait until it ends by itself, and return its exit code."""
        return self._process.wait()

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def _connect(self) -> Client | None:
        if self._process.poll() is not None:
            raise RuntimeError(f"Home Assistant ended while it started:\n{self.log}")
        with suppress(OSError, WebSocketException, ApiError):
            client = Client(self.url, self.token)
            if client.command("get_config")["state"] == "RUNNING":
                return client
            client.close()
        return None


def _free_port(wanted: int) -> int:
    try:
        with socket.create_server(("127.0.0.1", wanted)) as probe:
            return int(probe.getsockname()[1])
    except OSError:
        if not wanted:
            raise
        return _free_port(0)


@cache
def _can_isolate() -> bool:
    """Tell whether this system lets us make a network namespace."""
    trial = [sys.executable, "-I", str(_LAUNCH), "--try"]
    return subprocess.run(trial, capture_output=True, check=False).returncode == 0
