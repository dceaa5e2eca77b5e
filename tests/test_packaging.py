"""The manifest must install on Home Assistant OS, and the lock must agree with Home Assistant."""

import json
import subprocess
import sys
import tomllib
from importlib.resources import files
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[1]
MANIFEST = json.loads((ROOT / "custom_components/hearthwise/manifest.json").read_text())
CONSTRAINTS = files("homeassistant") / "package_constraints.txt"


def uv(*arguments, **options):
    done = subprocess.run(
        [sys.executable, "-m", "uv", *arguments], capture_output=True, text=True, check=False, **options
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize("machine", ["x86_64", "aarch64"])
def test_the_requirements_have_wheels_for_alpine(machine, tmp_path):
    resolved = uv(
        *("pip", "compile", "-", "--only-binary", ":all:", "--constraint", str(CONSTRAINTS)),
        *("--python", sys.executable, "--python-platform", f"{machine}-unknown-linux-musl"),
        input="\n".join(MANIFEST["requirements"]),
        cwd=tmp_path,
    )

    assert "scikit-fuzzy==" in resolved
    assert "onnx" not in resolved


def test_the_lock_obeys_home_assistants_constraints():
    locked = {one["name"]: one["version"] for one in tomllib.loads((ROOT / "uv.lock").read_text())["package"]}
    lines = [line for line in CONSTRAINTS.read_text().splitlines() if line and not line.startswith("#")]

    broken = [
        str(wanted)
        for wanted in map(Requirement, lines)
        if (version := locked.get(canonicalize_name(wanted.name))) and version not in wanted.specifier
    ]

    assert not broken


def test_requirements_dev_is_the_lock():
    exported = uv("export", "--frozen", "--no-hashes", "--no-header", "--no-annotate", cwd=ROOT)

    assert (ROOT / "requirements_dev.txt").read_text() == exported


def test_the_integration_and_the_command_have_one_version():
    assert tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"] == MANIFEST["version"]
