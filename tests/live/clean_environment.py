"""A second Python environment: a newer Home Assistant, and only the manifest's requirements."""

import json
import subprocess
import sys
import tomllib
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from demo.instance.process import INTEGRATION

RELEASE = "2026.12.4"
CHECKOUT = INTEGRATION.parents[1]


def build(folder):
    """Create it in `folder`, or bring it up to date, and return its Python."""
    python = folder / "bin" / "python"

    def install(*arguments):
        subprocess.run(
            ["uv", "pip", "install", "--quiet", "--no-config", "--python", python, *arguments], check=True
        )

    if not python.exists():
        subprocess.run(
            ["uv", "venv", "--quiet", "--clear", "--no-config", "--python", sys.executable, folder],
            check=True,
        )
    install(f"homeassistant=={RELEASE}")

    (package,) = folder.glob("lib/*/site-packages/homeassistant")
    # The frontend's latest patch release can reach an index later than Home Assistant's.
    constraints = (package / "package_constraints.txt").read_text()
    (folder / "constraints.txt").write_text(_looser_frontend(constraints))
    ours = json.loads((INTEGRATION / "manifest.json").read_text())["requirements"]
    install(
        "--constraint",
        folder / "constraints.txt",
        *map(_looser_frontend, _start_up_requirements(package)),
        *ours,
    )
    return python


def _looser_frontend(text):
    return text.replace("home-assistant-frontend==", "home-assistant-frontend<=")


def _start_up_requirements(package):
    """Return what Home Assistant would install as it starts, at the versions that its manifests name."""
    groups = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["dependency-groups"]
    names = {_name(line) for line in groups["home-assistant"]} | {"aiogithubapi"}  # the Marketplace's
    manifests = (json.loads(path.read_text()) for path in package.glob("components/*/manifest.json"))
    return {
        line for manifest in manifests for line in manifest.get("requirements", ()) if _name(line) in names
    }


def _name(requirement):
    return canonicalize_name(Requirement(requirement).name)


def copy_as_hacs_does(into: Path):
    """Copy the integration's folder, as far as git would put it in a release."""
    listing = ["git", "ls-files", "--cached", "--others", "--exclude-standard", "-z"]
    for name in subprocess.check_output(listing, cwd=INTEGRATION, text=True).split("\0"):
        if (INTEGRATION / name).is_file():
            (into / name).parent.mkdir(parents=True, exist_ok=True)
            (into / name).write_bytes((INTEGRATION / name).read_bytes())
