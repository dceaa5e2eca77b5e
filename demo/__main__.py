"""Start Home Assistant on a simulated home, with Hearthwise trained and in control."""

import argparse
import signal
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

from .dashboard import PATH, add_dashboard, demo_views
from .home import furnish
from .set_up import set_up_hearthwise
from .training import run_hearthwise

_RESTART = 100  # the exit code with which Home Assistant asks to be started again


def say(message: str) -> None:
    print(message, flush=True)


def run(folder: Path, port: int) -> None:
    say("Simulating six weeks of a home with four rooms")
    instance = furnish(folder, days=42, state_days=42, port=port)
    instance.link_component()
    say("Starting Home Assistant")
    with instance:
        client = instance.client
        say("Setting up Hearthwise")
        set_up_hearthwise(client)
        say("Training on the home's energy and the living room's thermostat")
        targets = ("--target", "energy", "--target", "climate.living_room_thermostat")
        output = ("--out", folder / "home.hearthwise", "--install")
        run_hearthwise(instance, "train", instance.url, "--effort", "quick", *targets, *output)
        for area in client.command("config/area_registry/list"):
            client.act("select.select_option", entity_id=f"select.{area['area_id']}_mode", option="control")
        add_dashboard(client, demo_views(client))
        say(f"\nOpen {instance.address(PATH)}")
        say("This address signs you in. Ctrl-C stops the demo and deletes it.")
        while (code := instance.wait()) == _RESTART:
            instance.stop()
            instance.start()
        if code:
            sys.exit(f"Home Assistant stopped with exit code {code}:\n{instance.log}")


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/demo", description=__doc__)
    parser.add_argument("--port", type=int, default=8123, help="another is chosen if it is taken")
    port = parser.parse_args().port
    # A shell starts background commands with SIGINT ignored.
    for ending in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(ending, signal.default_int_handler)
    with suppress(KeyboardInterrupt), tempfile.TemporaryDirectory(prefix="demo-home-") as folder:
        run(Path(folder), port)


main()
