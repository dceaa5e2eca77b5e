"""Run the `hearthwise` command against a running Home Assistant."""

import os
import subprocess
import sys
from pathlib import Path

from .instance import Instance


def run_hearthwise(instance: Instance, *arguments: str | Path, capture: bool = False) -> str:
    """Run it with the owner's token. With `capture`, return what it prints instead of showing it."""
    return subprocess.run(
        [Path(sys.executable).with_name("hearthwise"), *arguments],
        env=os.environ | {"HEARTHWISE_TOKEN": instance.token},
        stdout=subprocess.PIPE if capture else None,
        text=True,
        check=True,
    ).stdout
